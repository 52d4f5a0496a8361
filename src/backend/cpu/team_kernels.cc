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

[[gnu::noinline]] void Alone::Sort(uint64_t* keys, size_t count) { std::sort(keys, keys + count); }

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
