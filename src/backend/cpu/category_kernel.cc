#include "src/backend/cpu/category_kernel.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "src/backend/cpu/sort_kernel.h"
#include "src/rules/category_scan.h"

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/category_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "src/backend/cpu/sieve-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

// A column's keys for a walk from the light end. Deep in a tree most bins are empty, and the keys
// of those differ only in the bin.
struct ColumnKeys {
  uint64_t OfEmpty(size_t bin) const { return empty | bin; }

  uint64_t empty;
  std::vector<uint64_t> occupied;
};

template <typename Integer>
ColumnKeys KeysOf(const CategoryScan<Integer>& scan, const NodeSearch& node) {
  constexpr size_t kStrip = 512;
  const ColumnHistogram<Integer> column = scan.column();
  const Grid grid = node.grid;
  const SplitParams params = node.params;
  ColumnKeys keys{CategoryKey(params, RealSum{}, 0), {}};
  std::array<BinIndex, kStrip> bins;
  std::array<double, kStrip> g;
  std::array<double, kStrip> h;
  std::array<uint64_t, kStrip> found;
  for (size_t first = 0; first < column.bins.bins; first += kStrip) {
    const size_t end = std::min<size_t>(first + kStrip, column.bins.bins);
    size_t count = 0;
    HWY_UNROLL(4)
    for (size_t bin = first; bin < end; ++bin) {
      bins[count] = static_cast<BinIndex>(bin);
      count += column.At(bin).IsZero() ? 0 : 1;
    }
    // Two loops, as the second vectorises on targets where the first does not.
    for (size_t i = 0; i < count; ++i) {
      const RealSum sum = grid.ToReal(column.At(bins[i]));
      g[i] = sum.g;
      h[i] = sum.h;
    }
    for (size_t i = 0; i < count; ++i) found[i] = CategoryKey(params, {g[i], h[i]}, bins[i]);
    keys.occupied.insert(keys.occupied.end(), found.begin(), found.begin() + count);
  }
  return keys;
}

// Ascending, and with all keys that either walk reaches.
template <typename Integer>
std::vector<uint64_t> OrderOf(SimdTarget target, const CategoryScan<Integer>& scan,
                              const ColumnKeys& keys) {
  std::vector<uint64_t> order;
  order.reserve(keys.occupied.size() + 2 * scan.WalkLength());
  order = keys.occupied;
  Range rest{0, scan.column().bins.bins};
  const size_t empties = rest.size() - order.size();
  for (size_t taken = 0; taken < std::min<size_t>(empties, 2 * scan.WalkLength());) {
    const size_t bin = taken < scan.WalkLength() ? rest.begin++ : --rest.end;
    if (!scan.column().At(bin).IsZero()) continue;
    order.push_back(keys.OfEmpty(bin));
    ++taken;
  }
  SortKeys(target, order);
  order.erase(std::ranges::partition_point(order, [](uint64_t key) { return !IsRareKey(key); }),
              order.end());
  return order;
}

template <typename Integer>
BitSet RightCodes(const CategoryScan<Integer>& scan, const ColumnKeys& keys, SplitRule rule) {
  const BinIndex bins = scan.column().bins.bins;
  const uint64_t boundary_key = scan.Key(Walk::kFromLight, rule.boundary);
  BitSet right(WordsFor(bins + 1));
  for (size_t word = 0; word < right.size(); ++word) {
    BitWord bits = 0;
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      bits |= BitWord{scan.GoesRight(rule, keys.OfEmpty(word * kWordBits + bit), boundary_key)}
              << bit;
    }
    right[word] = bits;
  }
  right.back() &= (BitWord{1} << bins % kWordBits) - 1;
  for (const uint64_t key : keys.occupied) {
    const auto bin = static_cast<BinIndex>(key);
    const BitWord is_wrong =
        HasBit(right.data(), bin) != scan.GoesRight(rule, key, boundary_key) ? 1 : 0;
    right[bin / kWordBits] ^= is_wrong << bin % kWordBits;
  }
  if (scan.GoesRight(rule, bins)) SetBit(right, bins);
  return right;
}

template <typename Integer>
void ScanColumn(SimdTarget target, const CategoryScan<Integer>& scan, const NodeSearch& node,
                const ColumnKeys& keys, Split& best) {
  const BinIndex bins = scan.column().bins.bins;
  if (scan.IsOneHot()) {
    const auto missing = node.total.As<Integer>() - scan.column().SumOver({0, bins});
    for (BinIndex bin = 0; bin < bins; ++bin) scan.TryOneHot(bin, missing, best);
    return;
  }
  const std::vector<uint64_t> order = OrderOf(target, scan, keys);
  for (const Walk walk : {Walk::kFromLight, Walk::kFromHeavy}) {
    const Range steps{0, std::min<size_t>(scan.WalkLength(), order.size())};
    const auto key_at = [&](size_t step) {
      return order[walk == Walk::kFromLight ? step : order.size() - 1 - step];
    };
    const auto try_step = [&](size_t step, typename CategoryScan<Integer>::Walked& walked) {
      scan.TryStep(walk, static_cast<uint32_t>(step), KeyInWalk(walk, key_at(step)), walked, best);
    };
    typename CategoryScan<Integer>::Walked walked;
    if constexpr (std::is_same_v<Integer, int64_t>) {
      // Unless it must gather groups, a walk is a scan of the bins in another order.
      if (node.params.smoothing.least_group == 0 && steps.size() <= kChunkBins) {
        std::array<LimbSum, kChunkBins> sums;
        for (size_t step = 0; step < steps.end; ++step)
          sums[step] = scan.column().At(static_cast<BinIndex>(key_at(step)));
        Sieve(node).Sift(
            {sums.data(), steps.size()}, walked.sum, {}, best.candidate.gain,
            [&](size_t step, LimbSum below) { try_step(step, walked = {below}); },
            [&] { return best.candidate.gain; });
        continue;
      }
    }
    for (size_t step = 0; step < steps.end; ++step) try_step(step, walked);
  }
}

template <typename Integer>
NodeSplit BestSplit(SimdTarget target, const NodeSearch& node, Range columns, Candidate leader) {
  Split best{leader, {}};
  ColumnKeys of_best{};
  for (auto column = static_cast<uint32_t>(columns.begin); column < columns.end; ++column) {
    if (!node.columns[column].is_categorical || !node.Allows(column)) continue;
    const CategoryScan<Integer> scan(node, column);
    ColumnKeys keys = KeysOf(scan, node);
    ScanColumn(target, scan, node, keys, best);
    if (best.candidate.rule.column == column) of_best = std::move(keys);
  }
  if (best.candidate == leader) return {};
  const SplitRule rule = best.candidate.rule;
  return {best, RightCodes(CategoryScan<Integer>(node, rule.column), of_best, rule)};
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

NodeSplit BestCategorySplit(SimdTarget target, const NodeSearch& node, Range columns,
                            const Candidate& leader) {
  return node.grid.limbs == 1
             ? RB_DISPATCH(target, BestSplit<int64_t>)(target, node, columns, leader)
             : RB_DISPATCH(target, BestSplit<Int128>)(target, node, columns, leader);
}

}  // namespace reproboost::cpu
#endif
