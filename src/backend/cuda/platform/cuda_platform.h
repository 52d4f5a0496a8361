// The few things that the kernels need and that plain C++ cannot parse or share.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>

#define RB_CUDA_NAMESPACE gpu

namespace reproboost::gpu {

template <typename... Parameters>
void LaunchKernel(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                  size_t shared_bytes, Parameters... arguments) {
  kernel<<<blocks, threads, shared_bytes>>>(arguments...);
}

// The block's dynamic shared memory, uninitialised.
__device__ inline void* SharedMemory() {
  extern __shared__ __align__(16) unsigned char shared_memory[];
  return shared_memory;
}

// The same value, which the compiler then keeps in a register instead of working it out again
// inside a loop.
template <typename T>
__device__ T Opaque(T value) {
  if constexpr (sizeof(T) == 8) {
    asm("" : "+l"(value));
  } else {
    asm("" : "+r"(value));
  }
  return value;
}

inline std::string ImplementationName(int major, int minor) {
  return "cuda:sm_" + std::to_string(major) + std::to_string(minor);
}

}  // namespace reproboost::gpu
