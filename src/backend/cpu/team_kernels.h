// A team's work, by one thread.
#pragma once

#include <cstddef>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/vector_work.h"
#include "src/objective/query_pairs.h"
#include "src/objective/query_score.h"

namespace reproboost::cpu {

// A team of one. It is of no SIMD target, as shared code could not inline it otherwise.
struct Alone {
  template <typename Visit>
  [[gnu::always_inline]] void Stride(Range range, Visit visit) const {
#ifndef __clang__  // Its pragma makes a loop that cannot be vectorised an error.
#pragma GCC ivdep
#endif
    for (size_t i = range.begin; i < range.end; ++i) visit(i);
  }

  template <typename Visit>
  [[gnu::always_inline]] void StrideInOrder(Range range, Visit visit) const {
    for (size_t i = range.begin; i < range.end; ++i) visit(i);
  }

  template <typename Visit>
  [[gnu::always_inline]] void ForEach(size_t count, Visit visit) const {
    Stride({0, count}, visit);
  }

  template <typename Visit>
  [[gnu::always_inline]] void Once(Visit visit) const {
    visit();
  }

  static void Add(int64_t* total, int64_t amount) { *total += amount; }
  static void Sort(uint64_t* keys, size_t count);
  static void Wait() {}
};

// For the items of the range, one after another. These are compiled for each kind of work.
template <typename Work>
void RunAlone(SimdTarget target, const Work& work, Range items, std::byte* scratch);

}  // namespace reproboost::cpu
