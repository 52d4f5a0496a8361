#include "src/backend/cpu/bin_kernel.h"

#include <algorithm>
#include <limits>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/bin_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE size_t CountAtOrBelow(const float* group, float value) {
  const hn::CappedTag<float, CutTree::kFanOut> d;
  const auto limit = hn::Set(d, value);
  size_t count = 0;
  for (size_t i = 0; i < CutTree::kFanOut; i += hn::Lanes(d)) {
    count += hn::CountTrue(d, hn::Le(hn::Load(d, group + i), limit));
  }
  return count;
}

void FindCodes(const CutTree& tree, std::span<const float> values, uint8_t* HWY_RESTRICT codes) {
  const size_t missing_code = tree.missing_code;
  for (size_t i = 0; i < values.size(); ++i) {
    const float value = values[i];
    const size_t first = CountAtOrBelow(tree.last_of_group.data(), value) * CutTree::kFanOut;
    const size_t bin = first + CountAtOrBelow(&tree.cuts[first], value);
    // No cut is at or below a NaN, so its bin is 0.
    codes[i] = static_cast<uint8_t>(bin + missing_code * static_cast<size_t>(IsNan(value)));
  }
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

CutTree::CutTree(ColumnBins bins, const float* all_cuts)
    : missing_code(static_cast<uint8_t>(bins.MissingCode())) {
  cuts.fill(std::numeric_limits<float>::infinity());
  std::copy_n(all_cuts + bins.first_cut, bins.bins - 1, cuts.begin());
  for (size_t group = 0; group < kFanOut; ++group) {
    last_of_group[group] = cuts[(group + 1) * kFanOut - 1];
  }
}

void FindCodes(SimdTarget target, const CutTree& tree, std::span<const float> values,
               uint8_t* codes) {
  RB_DISPATCH(target, FindCodes)(tree, values, codes);
}

}  // namespace reproboost::cpu
#endif
