#include "src/backend/cpu/category_kernel.h"

#include <algorithm>
#include <array>
#include <vector>

#include "src/rules/category_scan.h"

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/category_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

// Each bin's key for a walk from the light end.
template <typename Integer>
std::vector<uint64_t> KeysOf(const CategoryScan<Integer>& scan, const NodeSearch& node) {
  constexpr size_t kStrip = 256;
  const ColumnHistogram<Integer> column = scan.column();
  std::vector<uint64_t> all_keys(column.bins.bins);
  uint64_t* HWY_RESTRICT keys = all_keys.data();
  const Grid grid = node.grid;
  const SplitParams params = node.params;
  // Two loops, as the second vectorises on targets where the first does not.
  std::array<double, kStrip> g;
  std::array<double, kStrip> h;
  for (size_t first = 0; first < column.bins.bins; first += kStrip) {
    const size_t count = std::min(kStrip, column.bins.bins - first);
    for (size_t i = 0; i < count; ++i) {
      const RealSum sum = grid.ToReal(column.At(first + i));
      g[i] = sum.g;
      h[i] = sum.h;
    }
    for (size_t i = 0; i < count; ++i) {
      keys[first + i] = CategoryKey(params, {g[i], h[i]}, static_cast<BinIndex>(first + i));
    }
  }
  return all_keys;
}

// The keys of a walk's steps. Most are turned away by one comparison with those kept so far.
std::vector<uint64_t> StepsOf(Walk walk, std::span<const uint64_t> keys, size_t length) {
  std::vector<uint64_t> kept;
  kept.reserve(2 * length + 1);
  uint64_t limit = ~uint64_t{0};
  const auto trim = [&] {
    std::ranges::nth_element(kept, kept.begin() + static_cast<ptrdiff_t>(length));
    limit = kept[length];
    kept.resize(length);
  };
  for (size_t i = 0; i < keys.size(); ++i) {
    // In the order in which equal weights are walked, as all empty bins have one.
    const uint64_t key = KeyInWalk(walk, keys[walk == Walk::kFromLight ? i : keys.size() - 1 - i]);
    if (HWY_LIKELY(key >= limit)) continue;
    kept.push_back(key);
    if (kept.size() > 2 * length) trim();
  }
  std::ranges::sort(kept);
  kept.resize(length);
  return kept;
}

template <typename Integer>
void ScanColumn(const NodeSearch& node, uint32_t column, Split& best) {
  const CategoryScan<Integer> scan(node, column);
  const BinIndex bins = node.columns[column].bins;
  if (scan.IsOneHot()) {
    const auto missing = node.total.As<Integer>() - scan.column().SumOver({0, bins});
    for (BinIndex bin = 0; bin < bins; ++bin) scan.TryOneHot(bin, missing, best);
    return;
  }
  const std::vector<uint64_t> keys = KeysOf(scan, node);
  for (const Walk walk : {Walk::kFromLight, Walk::kFromHeavy}) {
    const std::vector<uint64_t> steps = StepsOf(walk, keys, scan.WalkLength());
    typename CategoryScan<Integer>::Walked walked;
    for (uint32_t step = 0; step < steps.size(); ++step) {
      scan.TryStep(walk, step, steps[step], walked, best);
    }
  }
}

template <typename Integer>
BitSet RightCodes(const NodeSearch& node, SplitRule rule) {
  const CategoryScan<Integer> scan(node, rule.column);
  const std::vector<uint64_t> keys = KeysOf(scan, node);
  const uint64_t boundary_key = keys[rule.boundary];
  BitSet right(WordsFor(keys.size() + 1));
  for (size_t word = 0; word * kWordBits < keys.size(); ++word) {
    const size_t first = word * kWordBits;
    const auto count = static_cast<uint32_t>(std::min(kWordBits, keys.size() - first));
    BitWord bits = 0;
    for (uint32_t bit = 0; bit < count; ++bit) {
      bits |= BitWord{scan.GoesRight(rule, keys[first + bit], boundary_key)} << bit;
    }
    right[word] = bits;
  }
  if (scan.GoesRight(rule, static_cast<BinIndex>(keys.size()))) SetBit(right, keys.size());
  return right;
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

Split BestCategorySplit(SimdTarget target, const NodeSearch& node, Range columns) {
  const auto scan = node.grid.limbs == 1 ? RB_DISPATCH(target, ScanColumn<int64_t>)
                                         : RB_DISPATCH(target, ScanColumn<Int128>);
  Split best{};
  for (auto column = static_cast<uint32_t>(columns.begin); column < columns.end; ++column) {
    if (node.columns[column].is_categorical && node.Allows(column)) scan(node, column, best);
  }
  return best;
}

BitSet RightCodes(SimdTarget target, const NodeSearch& node, SplitRule rule) {
  return node.grid.limbs == 1 ? RB_DISPATCH(target, RightCodes<int64_t>)(node, rule)
                              : RB_DISPATCH(target, RightCodes<Int128>)(node, rule);
}

}  // namespace reproboost::cpu
#endif
