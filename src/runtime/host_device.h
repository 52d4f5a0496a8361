// Marks arithmetic that is written once and compiled for the host and for the device.
#pragma once

#include <cfloat>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "reproboost needs IEEE arithmetic: build it without -ffast-math or any of its parts"
#endif
#if FLT_EVAL_METHOD != 0
#error "reproboost needs IEEE arithmetic: build it with SSE, not x87, floating point"
#endif

// Inlining is forced so that a loop compiled for a SIMD target can vectorise these functions.
#ifdef __CUDACC__
#define RB_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define RB_HOST_DEVICE inline __attribute__((always_inline))
#endif
