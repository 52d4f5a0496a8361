// The device's side of CUDA: how threads find their work and add up what they find.
#pragma once

#include <cuda_platform.h>

#include <cstddef>
#include <cstdint>

#include "src/backend/cuda/device.h"
#include "src/numeric/fixed_point.h"

namespace reproboost::RB_CUDA_NAMESPACE {

inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;

__device__ inline size_t ThreadIndex() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t ThreadCount() { return size_t{gridDim.x} * blockDim.x; }
__device__ inline size_t WarpIndex() { return ThreadIndex() / kWarpSize; }
__device__ inline size_t WarpCount() { return ThreadCount() / kWarpSize; }
__device__ inline unsigned Lane() { return threadIdx.x % kWarpSize; }

// Two's complement makes the unsigned atomic serve.
__device__ inline void AtomicAdd(int64_t* total, int64_t amount) {
  using Word = unsigned long long;  // NOLINT(google-runtime-int): CUDA's type.
  if (amount != 0) atomicAdd(reinterpret_cast<Word*>(total), static_cast<Word>(amount));
}

__device__ inline void AtomicAdd(LimbSum* total, LimbSum amount) {
  AtomicAdd(&total->g, amount.g);
  AtomicAdd(&total->h, amount.h);
}

// 64-bit sums in a block's shared memory, where only 32-bit atomics are native. An addition goes to
// the low word, and touches the high word only when it carries or borrows.
class SharedSums {
 public:
  static constexpr size_t Bytes(size_t count) { return count * sizeof(int64_t); }

  // All threads of the block must construct it together, and call Finish before they read.
  __device__ explicit SharedSums(uint32_t count)
      : low_(static_cast<uint32_t*>(SharedMemory())), high_(low_ + count) {
    for (uint32_t word = threadIdx.x; word < 2 * count; word += blockDim.x) low_[word] = 0;
    __syncthreads();
  }

  __device__ void Add(uint32_t index, int32_t amount) const {
    const auto low_amount = static_cast<uint32_t>(amount);
    const uint32_t before = atomicAdd(&low_[index], low_amount);
    const uint32_t carry = before + low_amount < before ? 1 : 0;
    const uint32_t high_amount = carry - (amount < 0 ? 1 : 0);
    if (high_amount != 0) atomicAdd(&high_[index], high_amount);
  }

  __device__ void Finish() const { __syncthreads(); }

  __device__ int64_t operator[](uint32_t index) const {
    return static_cast<int64_t>((uint64_t{high_[index]} << 32) | low_[index]);
  }

 private:
  uint32_t* low_;
  uint32_t* high_;
};

// The same for pairs. All g come before all h, which spreads a warp over more memory banks.
class SharedPairs {
 public:
  static constexpr size_t Bytes(size_t count) { return SharedSums::Bytes(2 * count); }

  __device__ explicit SharedPairs(uint32_t count) : sums_(2 * count), count_(count) {}

  __device__ void AddG(uint32_t index, int32_t amount) const { sums_.Add(index, amount); }
  __device__ void AddH(uint32_t index, int32_t amount) const { sums_.Add(count_ + index, amount); }

  // All threads of the block together. Afterwards the shared memory may be used again. The place
  // is asked for only if there is something to add.
  template <typename PlaceOf>
  __device__ void AddTo(PlaceOf place_of) const {
    sums_.Finish();
    for (uint32_t index = threadIdx.x; index < count_; index += blockDim.x) {
      const LimbSum sum{sums_[index], sums_[count_ + index]};
      if (!sum.IsZero()) AtomicAdd(place_of(index), sum);
    }
    __syncthreads();
  }

 private:
  SharedSums sums_;
  uint32_t count_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
