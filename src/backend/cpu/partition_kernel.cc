#include "src/backend/cpu/partition_kernel.h"

#include <algorithm>
#include <array>
#include <variant>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/partition_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// No step branches on a row's side, which would mostly be mispredicted.
template <typename View>
size_t Separate(View view, PartitionJob job) {
  constexpr size_t kStripRows = 512;
  const hn::ScalableTag<RowIndex> d;
  const size_t lanes = hn::Lanes(d);
  RowIndex* left = job.left;
  RowIndex* right = job.right;
  const BitWord* right_codes = job.right_codes.empty() ? nullptr : job.right_codes.data();
  std::array<uint32_t, kStripRows> sides;

  for (size_t first = 0; first < job.rows.size(); first += kStripRows) {
    const RowIndex* rows = &job.rows[first];
    const size_t count = std::min(kStripRows, job.rows.size() - first);
    for (size_t i = 0; i < count; ++i) sides[i] = view.CodeAt(rows[i], job.rule.column, job.bins);
    for (size_t i = 0; i < count; ++i) {
      sides[i] = job.rule.GoesLeft(sides[i], job.bins, right_codes) ? ~0U : 0;
    }

    size_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      const auto goes_left = hn::MaskFromVec(hn::LoadU(d, &sides[i]));
      const auto some = hn::LoadU(d, rows + i);
      left += hn::CompressStore(some, goes_left, d, left);
      right += hn::CompressStore(some, hn::Not(goes_left), d, right);
    }
    for (; i < count; ++i) *(sides[i] != 0 ? left : right)++ = rows[i];
  }
  return left - job.left;
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

size_t Separate(SimdTarget target, const BinsView& view, const PartitionJob& job) {
  return std::visit(
      [&]<typename View>(View chosen) { return RB_DISPATCH(target, Separate<View>)(chosen, job); },
      view);
}

}  // namespace reproboost::cpu
#endif
