#pragma once

#include <array>
#include <string_view>

namespace reproboost::cpu {

// The instruction sets that the kernels are compiled for. All give the same bits.
enum class SimdTarget { kScalar, kSse4, kAvx2, kAvx512 };

inline constexpr std::array kSimdTargets = {SimdTarget::kScalar, SimdTarget::kSse4,
                                            SimdTarget::kAvx2, SimdTarget::kAvx512};

std::string_view NameOf(SimdTarget target);
bool IsSupported(SimdTarget target);
SimdTarget BestSimdTarget();

}  // namespace reproboost::cpu
