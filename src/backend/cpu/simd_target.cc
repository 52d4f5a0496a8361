#include "src/backend/cpu/simd_target.h"

#include <algorithm>

#ifndef __x86_64__
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif

namespace reproboost::cpu {

#ifdef __x86_64__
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
#else
std::string_view NameOf(SimdTarget target) {
  constexpr std::array kNames = {"scalar", "neon", "sve-256", "sve2-128"};
  return kNames.at(static_cast<size_t>(target));
}

bool IsSupported(SimdTarget target) {
  // The bits of AT_HWCAP2 for SVE2, its AES, its 8-bit matrices and its bfloat16, which Highway's
  // target may use. The headers of glibc 2.28 lack their names.
  constexpr unsigned long kSve2 = 1 << 1 | 1 << 2 | 1 << 9 | 1 << 12;
  const bool has_sve = (getauxval(AT_HWCAP) & HWCAP_SVE) != 0;
  const int sve_bytes = has_sve ? prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK : 0;
  const bool has_sve2 = (getauxval(AT_HWCAP2) & kSve2) == kSve2;
  return std::array{true, true, sve_bytes == 32, has_sve2 && sve_bytes == 16}.at(
      static_cast<size_t>(target));
}
#endif

SimdTarget BestSimdTarget() {
  return *std::find_if(kSimdTargets.rbegin(), kSimdTargets.rend(), IsSupported);
}

}  // namespace reproboost::cpu
