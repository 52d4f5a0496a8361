#include "src/backend/cpu/compact_kernel.h"

#include <variant>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/compact_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

// Calls visit(row, slot) on each of a row's values.
template <typename Code, typename Visit>
HWY_INLINE void VisitRow(DenseBinsView<Code> view, const Panel& panel, size_t row, Visit visit) {
  const Code* codes = view.codes + row * view.row_stride;
  const size_t first_slot = panel.slots.begin;
  for (const ColumnBins& bins : panel.local_bins)
    visit(row, first_slot + bins.first_slot + *codes++);
}

template <typename Visit>
HWY_INLINE void VisitRow(SparseBinsView view, const Panel& /*panel*/, size_t row, Visit visit) {
  const Range entries = view.Entries(row);
  for (size_t entry = entries.begin; entry < entries.end; ++entry) visit(row, view.slots[entry]);
}

// The rows lie far apart, and a mispredicted end of one would keep the next from being asked for.
template <typename Code>
void Fetch(DenseBinsView<Code> view, std::span<const RowIndex> rows) {
  for (const RowIndex row : rows) __builtin_prefetch(view.codes + row * view.row_stride, 0, 1);
}

void Fetch(SparseBinsView view, std::span<const RowIndex> rows) {
  for (const RowIndex row : rows) __builtin_prefetch(view.slots + view.offsets[row], 0, 1);
}

template <typename View>
void Compact(const BinnedTable& table, std::span<const RowIndex> rows, const TreeLimbs& limbs,
             CompactHistogram& out) {
  const auto for_each_value = [&](auto visit) HWY_ATTR {
    for (const Panel& panel : table.panels()) {
      const View view = std::get<View>(panel.codes);
      for (const RowIndex row : rows) VisitRow(view, panel, row, visit);
    }
  };
  for (const Panel& panel : table.panels()) Fetch(std::get<View>(panel.codes), rows);
  out.occurring.assign(table.layout().slots / 64 + 1, 0);
  uint64_t* occurring = out.occurring.data();
  for_each_value(
      [=](size_t /*row*/, size_t slot) { occurring[slot / 64] |= uint64_t{1} << slot % 64; });

  out.before.resize(out.occurring.size());
  uint32_t* before = out.before.data();
  size_t count = 0;
  for (size_t word = 0; word < out.before.size(); ++word) {
    before[word] = static_cast<uint32_t>(count);
    count += hwy::PopCount(occurring[word]);
  }
  out.slots.resize(count);
  for (size_t word = 0, place = 0; word < out.before.size(); ++word) {
    for (uint64_t bits = occurring[word]; bits != 0; bits &= bits - 1) {
      out.slots[place++] =
          static_cast<SlotIndex>(64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits));
    }
  }
  const auto place_of = [=](size_t slot) HWY_ATTR {
    const uint64_t below = occurring[slot / 64] & ((uint64_t{1} << slot % 64) - 1);
    return static_cast<SlotIndex>(before[slot / 64] + hwy::PopCount(below));
  };

  out.sums.assign(count * limbs.count, {});
  for (int limb = 0; limb < limbs.count; ++limb) {
    LimbSum* sums = out.sums.data() + limb * count;
    const Limb* gradients = limbs.Plane(limb);
    for_each_value([=](size_t row, size_t slot)
                       HWY_ATTR { sums[place_of(slot)] += gradients[row].As<int64_t>(); });
  }

  out.columns = table.layout().columns;
  for (ColumnBins& bins : out.columns) {
    const SlotIndex end = place_of(bins.first_slot + bins.bins);
    bins.last_cut_is_above |= end == place_of(bins.first_slot + bins.bins - 1);
    bins.first_slot = place_of(bins.first_slot);
    bins.bins = end - bins.first_slot;
  }
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void Compact(SimdTarget target, const BinnedTable& table, NodeRows rows, const TreeLimbs& limbs,
             CompactHistogram& out) {
  const std::vector<RowIndex> listed = rows.Listed();
  std::visit([&]<typename View>(
                 View /*view*/) { RB_DISPATCH(target, Compact<View>)(table, listed, limbs, out); },
             table.panels().front().codes);
}

// With missing values on the left a split lies below a bin that occurs, and otherwise above one.
SplitRule Expanded(SplitRule rule, const CompactHistogram& histogram, const BinLayout& layout) {
  const BinIndex above = rule.missing_left ? 0 : 1;
  const SlotIndex slot =
      histogram.slots[histogram.columns[rule.column].first_slot + rule.boundary - above];
  return {rule.column, slot - layout.columns[rule.column].first_slot + above, rule.missing_left};
}

}  // namespace reproboost::cpu
#endif
