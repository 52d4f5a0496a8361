// The device's side of CUDA: how threads find their work and add up what they find.
#pragma once

#include <cuda_platform.h>

#include <cstddef>
#include <cstdint>

#include "src/backend/cuda/device_buffer.h"
#include "src/numeric/fixed_point.h"

namespace reproboost::RB_CUDA_NAMESPACE {

inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;

__device__ inline size_t ThreadIndex() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t ThreadCount() { return size_t{gridDim.x} * blockDim.x; }
__device__ inline size_t WarpIndex() { return ThreadIndex() / kWarpSize; }
__device__ inline size_t WarpCount() { return ThreadCount() / kWarpSize; }
__device__ inline unsigned Lane() { return threadIdx.x % kWarpSize; }

template <typename T>
__device__ T Least(T a, T b) {
  return a < b ? a : b;
}

// Returns the sum before.
__device__ inline uint64_t FetchAdd(uint64_t* total, uint64_t amount) {
  using Word = unsigned long long;  // NOLINT(google-runtime-int): CUDA's type.
  return atomicAdd(reinterpret_cast<Word*>(total), static_cast<Word>(amount));
}

// Two's complement makes the unsigned atomic serve.
__device__ inline void AtomicAdd(int64_t* total, int64_t amount) {
  if (amount != 0) FetchAdd(reinterpret_cast<uint64_t*>(total), static_cast<uint64_t>(amount));
}

__device__ inline void AtomicAdd(LimbSum* total, LimbSum amount) {
  AtomicAdd(&total->g, amount.g);
  AtomicAdd(&total->h, amount.h);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
