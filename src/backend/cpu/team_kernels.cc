#include "src/backend/cpu/team_kernels.h"

#include <algorithm>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/team_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

struct Alone {
  template <typename Visit>
  void Stride(Range range, Visit visit) const {
#ifndef __clang__  // Its pragma makes a loop that cannot be vectorised an error.
#pragma GCC ivdep
#endif
    for (size_t i = range.begin; i < range.end; ++i) visit(i);
  }

  template <typename Visit>
  void StrideInOrder(Range range, Visit visit) const {
    for (size_t i = range.begin; i < range.end; ++i) visit(i);
  }

  template <typename Visit>
  void ForEach(size_t count, Visit visit) const {
    Stride({0, count}, visit);
  }

  template <typename Visit>
  void Once(Visit visit) const {
    visit();
  }

  static void Add(int64_t* total, int64_t amount) { *total += amount; }
  static void Sort(uint64_t* keys, size_t count) { SortWords(keys, count); }
  static void Wait() {}
};

// Flattened, so that the shared code is compiled for this target.
template <typename Work>
[[gnu::flatten]] void RunAlone(Work work, Range items, std::byte* scratch) {
  for (size_t item = items.begin; item < items.end; ++item) work(Alone(), item, Scratch(scratch));
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

[[gnu::noinline]] void SortWords(uint64_t* keys, size_t count) { std::sort(keys, keys + count); }

template <typename Work>
void RunAlone(SimdTarget target, const Work& work, Range items, std::byte* scratch) {
  RB_DISPATCH(target, RunAlone<Work>)(work, items, scratch);
}

template void RunAlone(SimdTarget, const PairWork<RankMeasure::kPairs, false>&, Range, std::byte*);
template void RunAlone(SimdTarget, const PairWork<RankMeasure::kPairs, true>&, Range, std::byte*);
template void RunAlone(SimdTarget, const PairWork<RankMeasure::kNdcg, false>&, Range, std::byte*);
template void RunAlone(SimdTarget, const PairWork<RankMeasure::kNdcg, true>&, Range, std::byte*);
template void RunAlone(SimdTarget, const PairWork<RankMeasure::kMap, false>&, Range, std::byte*);
template void RunAlone(SimdTarget, const PairWork<RankMeasure::kMap, true>&, Range, std::byte*);
template void RunAlone(SimdTarget, const ScoreWork&, Range, std::byte*);
template void RunAlone(SimdTarget, const ScanWork<int64_t>&, Range, std::byte*);
template void RunAlone(SimdTarget, const ScanWork<Int128>&, Range, std::byte*);
template void RunAlone(SimdTarget, const ChooseWork&, Range, std::byte*);

}  // namespace reproboost::cpu
#endif
