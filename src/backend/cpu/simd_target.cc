#include "src/backend/cpu/simd_target.h"

#include <algorithm>

namespace reproboost::cpu {

std::string_view NameOf(SimdTarget target) {
  constexpr std::array kNames = {"scalar", "sse4", "avx2", "avx512"};
  return kNames.at(static_cast<size_t>(target));
}

// Highway's own detection is in its compiled part, of which neither conda-forge nor Debian 12 has a
// static build, and the conformance driver must stay one file. So the compiler's detection is asked
// for the features that Highway's targets use under simd.h, and a test compares the two.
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
