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

// One level at a time, so that no value's second comparison waits for its first.
void FindCodes(const CutTree& tree, std::span<const float> values, uint8_t* HWY_RESTRICT codes) {
  const std::array<float, CutTree::kFanOut> last_of_group = tree.last_of_group;
  for (size_t i = 0; i < values.size(); ++i) {
    int group = 0;
    for (const float last : last_of_group) group += last <= values[i] ? 1 : 0;
    codes[i] = static_cast<uint8_t>(group * CutTree::kFanOut);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    codes[i] += CountAtOrBelow(&tree.cuts[codes[i]], values[i]);
  }
  const uint8_t missing_code = tree.missing_code;
  for (size_t i = 0; i < values.size(); ++i) {
    const uint8_t bin = codes[i];
    codes[i] = IsNan(values[i]) ? missing_code : bin;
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
