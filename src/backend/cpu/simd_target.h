#pragma once

#include <array>
#include <string_view>

namespace reproboost::cpu {

// The instruction sets that the kernels are compiled for. All give the same bits.
#ifdef __x86_64__
enum class SimdTarget { kScalar, kSse4, kAvx2, kAvx512 };

inline constexpr std::array kSimdTargets = {SimdTarget::kScalar, SimdTarget::kSse4,
                                            SimdTarget::kAvx2, SimdTarget::kAvx512};
#else
// SVE at the widths of Graviton 3, and of Graviton 4 and Grace. At any other, NEON serves.
enum class SimdTarget { kScalar, kNeon, kSve256, kSve2At128 };

inline constexpr std::array kSimdTargets = {SimdTarget::kScalar, SimdTarget::kNeon,
                                            SimdTarget::kSve256, SimdTarget::kSve2At128};
#endif

std::string_view NameOf(SimdTarget target);
bool IsSupported(SimdTarget target);
SimdTarget BestSimdTarget();

}  // namespace reproboost::cpu
