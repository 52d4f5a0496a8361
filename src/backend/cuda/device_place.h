// The device as a place; see backend/row_passes.h.
#pragma once

#include <algorithm>
#include <bit>

#include "src/backend/cuda/device_buffer.h"
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/shared_sums.h"
#include "src/backend/cuda/threads.h"
#include "src/rules/gradient_sample.h"
#include "src/runtime/scratch.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// A team, as runtime/scratch.h describes one.
struct Block {
  template <typename Visit>
  __device__ void Stride(Range range, Visit visit) const {
    for (size_t i = range.begin + threadIdx.x; i < range.end; i += blockDim.x) visit(i);
  }

  template <typename Visit>
  __device__ void StrideInOrder(Range range, Visit visit) const {
    Stride(range, visit);
  }

  template <typename Visit>
  __device__ void ForEach(size_t count, Visit visit) const {
    Stride({0, count}, visit);
    Wait();
  }

  template <typename Visit>
  __device__ void Once(Visit visit) const {
    Wait();  // The others may still be reading what it replaces.
    if (threadIdx.x == 0) visit();
    Wait();
  }

  __device__ static void Add(int64_t* total, int64_t amount) { AtomicAdd(total, amount); }
  __device__ static void Wait() { __syncthreads(); }

  // A bitonic network in which every comparison ascends, so that the count need not be a power of
  // two.
  __device__ void Sort(uint64_t* keys, size_t count) const {
    for (size_t run = 1; run < count; run *= 2) {
      for (size_t gap = run; gap > 0; gap /= 2) {
        ForEach(count, [&](size_t i) {
          const size_t other = i ^ (gap == run ? 2 * run - 1 : gap);
          if (other <= i || other >= count || keys[i] <= keys[other]) return;
          const uint64_t larger = keys[i];
          keys[i] = keys[other];
          keys[other] = larger;
        });
      }
    }
  }
};

template <typename Visit>
__global__ void ForEachKernel(size_t count, Visit visit) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) visit(i);
}

using SharedSizes = SharedTally<2 * kSizeSlots, 1>;

template <typename VoteOfRow>
__global__ void TallyKernel(size_t count, VoteOfRow vote_of, SizeTally* total) {
  const SharedSizes tally;
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    const SizeVote vote = vote_of(i);
    tally.Add(2 * vote.slot, vote.amount.g);
    tally.Add(2 * vote.slot + 1, vote.amount.h);
  }
  tally.AddTo(reinterpret_cast<int64_t*>(total));
}

template <typename Work>
__global__ void TeamKernel(size_t count, Work work, std::byte* scratch, size_t bytes) {
  for (size_t item = blockIdx.x; item < count; item += gridDim.x) {
    work(Block(), item, Scratch(scratch + blockIdx.x * bytes));
    Block::Wait();
  }
}

class DevicePlace {
 public:
  template <typename T>
  using Array = DeviceBuffer<T>;
  using Scope = Device::Scope;

  struct Atomics {
    __device__ static void Add(int64_t* total, int64_t amount) { AtomicAdd(total, amount); }
    __device__ static void Raise(int64_t* word, int64_t value) {
      using Word = long long;  // NOLINT(google-runtime-int): CUDA's type.
      atomicMax(reinterpret_cast<Word*>(word), static_cast<Word>(value));
    }
  };

  explicit DevicePlace(const Device& device) : device_(device) {}

  // NOLINTNEXTLINE(google-explicit-constructor): arrays and scopes are made from any place alike.
  operator const Device&() const { return device_; }

  template <typename Visit>
  void ForEach(const char* name, size_t count, Visit visit) const {
    device_.Launch(name, ForEachKernel<Visit>, device_.ThreadEach(count), count, visit);
  }

  template <typename TermOf>
  ExactSum Sum(const char* name, size_t count, TermOf term_of) {
    return SumTerms(device_, name, count, term_of, words_);
  }

  template <typename VoteOfRow>
  SizeTally Tally(const char* name, size_t count, VoteOfRow vote_of) {
    constexpr size_t kThreadRows = 32;  // To be worth clearing the tally.
    device_.Launch(name, TallyKernel<VoteOfRow>,
                   device_.ThreadEach(CeilDiv(count, kThreadRows), SharedSizes::kBytes), count,
                   vote_of, tally_.Zeros(1));
    return tally_.Download(1).front();
  }

  // `size` is that of a usual item, which a few threads each take a part of.
  template <typename Work>
  void ForEachInTeam(const char* name, size_t count, size_t size, size_t bytes, const Work& work) {
    constexpr size_t kMostScratch = size_t{1} << 27;
    const size_t each = CeilDiv(bytes, Scratch::kAlignment) * Scratch::kAlignment;
    const size_t most = device_.multiprocessors() * device_.geometry().blocks_per_multiprocessor;
    const size_t teams = std::min({count, most, kMostScratch / each + 1});
    const size_t threads =
        std::clamp<size_t>(std::bit_ceil(size / 8), kWarpSize, device_.geometry().block_threads);
    device_.Launch(name, TeamKernel<Work>, {teams, static_cast<unsigned>(threads)}, count, work,
                   scratch_.EnsureSize(teams * each), each);
  }

  template <typename T, typename Edit>
  void OnHost(Array<T>& array, size_t count, Edit edit) const {
    std::vector<T> values = array.Download(count);
    edit(std::span(values));
    device_.CopyIn<T>(values, array.data());
  }

 private:
  const Device& device_;
  DeviceBuffer<ExactSum::Words> words_{device_};
  DeviceBuffer<SizeTally> tally_{device_};
  DeviceBuffer<std::byte> scratch_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
