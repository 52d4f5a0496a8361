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

}  // namespace reproboost::RB_CUDA_NAMESPACE
