// Configures Highway. A kernel's source includes this before any Highway header.
//
// Kernels that hold a decision (a gradient, a rounding, a gain) call the shared scalar function in
// a plain loop, which the compiler vectorises for each target. Only moving and counting are written
// with Highway's operations.
#pragma once

#include "src/backend/cpu/simd_target.h"

#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
#define HWY_BROKEN_EMU128 1
// On AMD, compressing straight to memory is many times slower than compressing and then storing.
#define HWY_X86_SLOW_COMPRESS_STORE 1
#define HWY_COMPILE_ALL_ATTAINABLE

// RB_DISPATCH gives the version of a kernel for `target`. The target is an argument, not global
// state, so that one process can compare them all.
#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3))
#define RB_VERSIONS(...) &N_SSE4::__VA_ARGS__, &N_AVX2::__VA_ARGS__, &N_AVX3::__VA_ARGS__
#else
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_NEON_WITHOUT_AES | HWY_SVE_256 | HWY_SVE2_128))
#define RB_VERSIONS(...) \
  &N_NEON_WITHOUT_AES::__VA_ARGS__, &N_SVE_256::__VA_ARGS__, &N_SVE2_128::__VA_ARGS__
#endif
#define RB_DISPATCH(target, ...) \
  (std::array{&N_SCALAR::__VA_ARGS__, RB_VERSIONS(__VA_ARGS__)}[static_cast<size_t>(target)])
