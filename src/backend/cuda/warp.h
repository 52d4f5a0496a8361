// Reductions and scans over a warp, all of whose lanes must call them together.
//
// For a whole warp CUB uses shuffles and leaves its storage alone, so that need not be shared.
#pragma once

#include <cub_platform.h>

#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {

struct Plus {
  template <typename T>
  __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct Highest {
  template <typename T>
  __device__ T operator()(const T& a, const T& b) const {
    return a > b ? a : b;
  }
};

template <typename T, typename Combine>
__device__ T ReduceToFirstLane(T value, Combine combine) {
  typename cub::WarpReduce<T>::TempStorage storage;
  return cub::WarpReduce<T>(storage).Reduce(value, combine);
}

template <typename T, typename Combine>
__device__ T ReduceToAllLanes(T value, Combine combine) {
  return cub::ShuffleIndex<kWarpSize>(ReduceToFirstLane(value, combine), 0, kWholeWarp);
}

template <typename T>
struct LaneSums {
  T through_own;  // Of this lane and those below it.
  T total;
};

template <typename T>
__device__ LaneSums<T> SumLanes(T value) {
  typename cub::WarpScan<T>::TempStorage storage;
  LaneSums<T> sums;
  cub::WarpScan<T>(storage).InclusiveScan(value, sums.through_own, Plus(), sums.total);
  return sums;
}

inline constexpr size_t kThreadSumsBytes = kWarpSize * sizeof(uint64_t);

// The same over a block, with that much shared memory. CUB's needs the block's size at compile
// time.
__device__ inline LaneSums<uint64_t> SumThreads(uint64_t value) {
  auto* by_warp = static_cast<uint64_t*>(SharedMemory());
  const unsigned own = threadIdx.x / kWarpSize;
  const LaneSums<uint64_t> lanes = SumLanes(value);
  if (Lane() == 0) by_warp[own] = lanes.total;
  __syncthreads();
  LaneSums<uint64_t> sums{lanes.through_own, 0};
  for (unsigned warp = 0; warp < blockDim.x / kWarpSize; ++warp) {
    sums.through_own += warp < own ? by_warp[warp] : 0;
    sums.total += by_warp[warp];
  }
  __syncthreads();
  return sums;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
