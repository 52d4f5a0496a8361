#include "src/backend/cpu/simd_target.h"

#include <algorithm>

namespace reproboost::cpu {

std::string_view NameOf(SimdTarget target) {
  constexpr std::array kNames = {"scalar", "sse4", "avx2", "avx512"};
  return kNames.at(static_cast<size_t>(target));
}

// Highway's own detection is in its shared library, which we would then have to ship. These are
// the features that its targets use with the settings in simd.h.
bool IsSupported(SimdTarget target) {
  const bool sse4 = __builtin_cpu_supports("ssse3") && __builtin_cpu_supports("sse4.1") &&
                    __builtin_cpu_supports("sse4.2");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return std::array{true, sse4, avx2, avx512}.at(static_cast<size_t>(target));
}

SimdTarget BestSimdTarget() {
  return *std::find_if(kSimdTargets.rbegin(), kSimdTargets.rend(), IsSupported);
}

}  // namespace reproboost::cpu
