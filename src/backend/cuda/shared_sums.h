// 64-bit sums in a block's shared memory, where only 32-bit atomics are native. An addition goes to
// a low word, and what it carries or borrows to a high one.
//
// All threads of a block construct these together.
#pragma once

#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// The high word gains this carry, less the amount's Borrow.
__device__ inline uint32_t AddToLowWord(uint32_t* low, int32_t amount) {
  const auto bits = static_cast<uint32_t>(amount);
  return static_cast<uint32_t>((uint64_t{atomicAdd(low, bits)} + bits) >> 32);
}

__device__ inline uint32_t Borrow(int32_t amount) { return static_cast<uint32_t>(amount) >> 31; }

__device__ inline uint32_t* ClearedSharedWords(uint32_t count) {
  auto* words = static_cast<uint32_t*>(SharedMemory());
  for (uint32_t word = threadIdx.x; word < count; word += blockDim.x) words[word] = 0;
  __syncthreads();
  return words;
}

__device__ inline int64_t JoinWords(int32_t high, uint32_t low) {
  return static_cast<int64_t>(static_cast<uint64_t>(high) << 32 | low);
}

// For few sums, to which a warp's lanes mostly add at the same index. Copies keep them apart.
template <uint32_t kCount, uint32_t kCopies>
class SharedTally {
 public:
  static constexpr size_t kBytes = sizeof(int64_t) * kCount * kCopies;

  __device__ SharedTally() : words_(ClearedSharedWords(2 * kCount * kCopies)) {}

  __device__ void Add(uint32_t index, int32_t amount) const {
    uint32_t* low = words_ + index * kCopies + threadIdx.x % kCopies;
    const uint32_t carry = AddToLowWord(low, amount) - Borrow(amount);
    if (carry != 0) atomicAdd(low + kCount * kCopies, carry);
  }

  // All threads together.
  __device__ void AddTo(int64_t* totals) const {
    __syncthreads();
    for (uint32_t index = threadIdx.x; index < kCount; index += blockDim.x) {
      int64_t sum = 0;
      for (uint32_t copy = 0; copy < kCopies; ++copy) {
        const uint32_t* low = words_ + index * kCopies + (copy + index) % kCopies;
        sum += JoinWords(static_cast<int32_t>(low[kCount * kCopies]), *low);
      }
      AtomicAdd(&totals[index], sum);
    }
  }

 private:
  uint32_t* words_;
};

// A *place* has three words: the low ones of g and h, and their two high ones as halves of a third.
// Three is odd, so 32 neighbouring places lie in 32 different banks.
class SharedHistogram {
 public:
  static constexpr size_t kPlaceBytes = 3 * sizeof(uint32_t);
  // A limb is below 2^30, so that many keep a high word within 16 bits.
  static constexpr size_t kMostRows = size_t{1} << 17;

  __device__ explicit SharedHistogram(uint32_t places) : words_(ClearedSharedWords(3 * places)) {}

  __device__ void Add(uint32_t place, Limb amount) const {
    uint32_t* own = words_ + 3 * place;
    const uint32_t borrows = Opaque(Borrow(amount.g) + (Borrow(amount.h) << 16));
    // Some lane of a warp nearly always carries, so a branch around this would only cost time.
    atomicAdd(own + 2, AddToLowWord(own, amount.g) - borrows +
                           (Opaque(AddToLowWord(own + 1, amount.h)) << 16));
  }

  // After a barrier.
  __device__ int64_t Sum(uint32_t place, bool of_hessians) const {
    const uint32_t* own = words_ + 3 * place;
    const auto g_high = static_cast<int16_t>(own[2]);
    const auto h_high = static_cast<int16_t>((own[2] - g_high) >> 16);
    return of_hessians ? JoinWords(h_high, own[1]) : JoinWords(g_high, own[0]);
  }

 private:
  uint32_t* words_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
