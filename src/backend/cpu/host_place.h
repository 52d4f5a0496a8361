// The host as a place; see backend/row_passes.h.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <vector>

#include "src/backend/cpu/team_kernels.h"
#include "src/numeric/exact_sum.h"
#include "src/rules/gradient_sample.h"
#include "src/runtime/atomics.h"
#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

class HostPlace {
 public:
  template <typename T>
  class Array {
   public:
    explicit Array(const HostPlace& /*place*/) {}

    T* data() { return values_.data(); }
    // Growing discards the contents.
    T* EnsureSize(size_t size) {
      values_.EnsureSize(size);
      return data();
    }
    T* Zeros(size_t size) { return std::fill_n(EnsureSize(size), size, T{}) - size; }
    T* Upload(std::span<const T> values) {
      return std::ranges::copy(values, EnsureSize(values.size())).out - values.size();
    }
    std::vector<T> Download(size_t count) const { return {values_.data(), values_.data() + count}; }

   private:
    HostBuffer<T> values_;
  };

  struct Scope {
    explicit Scope(const HostPlace& /*place*/) {}
  };

  struct Atomics {
    static void Add(int64_t* total, int64_t amount) {
      std::atomic_ref(*total).fetch_add(amount, std::memory_order_relaxed);
    }
    static void Raise(int64_t* word, int64_t value) { RaiseAtomically(word, value); }
  };

  HostPlace(const Context& context, SimdTarget target)
      : context_(context), target_(target), scratch_(context.threads()) {}

  template <typename Visit>
  void ForEach(const char* /*name*/, size_t count, Visit visit) const {
    context_.ParallelForChunks({0, count}, ChunkSize(count, 512),
                               [&](Range chunk, size_t /*thread*/) {
                                 const Visit own = visit;
                                 for (size_t i = chunk.begin; i < chunk.end; ++i) own(i);
                               });
  }

  template <typename TermOf>
  ExactSum Sum(const char* /*name*/, size_t count, TermOf term_of) const {
    std::vector<ExactSum> by_thread(context_.threads());
    context_.ParallelForChunks({0, count}, kChunkRows, [&](Range chunk, size_t thread) {
      ExactSum sum;
      for (size_t i = chunk.begin; i < chunk.end; ++i) sum.Add(term_of(i));
      by_thread[thread].Merge(sum.words());
    });
    ExactSum total;
    for (const ExactSum& part : by_thread) total.Merge(part.words());
    return total;
  }

  template <typename VoteOfRow>
  SizeTally Tally(const char* /*name*/, size_t count, VoteOfRow vote_of) const {
    std::vector<SizeTally> by_thread(context_.threads());
    context_.ParallelForChunks({0, count}, kChunkRows, [&](Range chunk, size_t thread) {
      for (size_t i = chunk.begin; i < chunk.end; ++i) {
        const SizeVote vote = vote_of(i);
        by_thread[thread][vote.slot] += vote.amount.As<int64_t>();
      }
    });
    SizeTally total{};
    for (const SizeTally& part : by_thread)
      std::ranges::transform(total, part, total.begin(), std::plus<>());
    return total;
  }

  template <typename Work>
  void ForEachInTeam(const char* /*name*/, size_t count, size_t /*size*/, size_t bytes,
                     const Work& work) {
    context_.ParallelForChunks({0, count}, ChunkSize(count, 1), [&](Range items, size_t thread) {
      scratch_[thread].EnsureSize(bytes);
      RunAlone(target_, work, items, scratch_[thread].data());
    });
  }

  template <typename T, typename Edit>
  static void OnHost(Array<T>& array, size_t count, Edit edit) {
    edit(std::span(array.data(), count));
  }

 private:
  static constexpr size_t kChunkRows = 8192;

  size_t ChunkSize(size_t count, size_t least) const {
    return std::max(count / (16 * context_.threads()), least);
  }

  const Context& context_;
  SimdTarget target_;
  std::vector<HostBuffer<std::byte>> scratch_;  // By thread.
};

}  // namespace reproboost::cpu
