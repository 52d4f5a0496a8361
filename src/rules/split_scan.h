// Lists the splits that a numeric column's histogram offers, for host and device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "src/rules/split.h"

namespace reproboost {

// Integer is int64_t when there is one limb, and Int128 otherwise. The sums are the same.
template <typename Integer>
struct ColumnHistogram {
  using Sum = IntegerPair<Integer>;

  const LimbSum* histogram;  // Of all columns, limb after limb.
  size_t slots;
  int limbs;
  uint32_t column;
  ColumnBins bins;

  RB_HOST_DEVICE Sum At(size_t bin) const {
    const LimbSum* first_limb = histogram + bins.first_slot + bin;
    if constexpr (std::is_same_v<Sum, LimbSum>) {
      return *first_limb;
    } else {
      return CombineLimbs(first_limb, slots, limbs);
    }
  }

  RB_HOST_DEVICE Sum SumOver(Range range) const {
    Sum sum{};
    for (size_t bin = range.begin; bin < range.end; ++bin) sum += At(bin);
    return sum;
  }

  // Calls visit(rule, left sum) for the splits beside the bins of `range`. `before` is the sum of
  // the bins below the range, and `missing` that of the node's rows in no bin. Returns the
  // `before` of the next range.
  template <typename Visit>
  RB_HOST_DEVICE Sum ForEachSplit(Range range, Sum before, Sum missing, Visit&& visit) const {
    const bool has_missing = !missing.IsZero();
    // At the last cut, a raw FLT_MAX would go right though its bin goes left.
    const BinIndex highest_boundary = bins.last_cut_is_above ? bins.bins : bins.bins - 1;
    for (auto bin = static_cast<BinIndex>(range.begin); bin < range.end; ++bin) {
      const Sum sum = At(bin);
      // A split beyond an empty bin only ties with one that comes earlier in its scan.
      if (sum.IsZero()) continue;
      if (has_missing) visit(SplitRule{column, bin, true}, before + missing);
      before += sum;
      if (bin < highest_boundary) visit(SplitRule{column, bin + 1, false}, before);
    }
    return before;
  }
};

// All that the search for one node's split reads, in host or device memory.
struct NodeSearch {
  GradientSum total;
  const LimbSum* histogram;
  size_t slots;
  const ColumnBins* columns;
  const ColumnPolicy* policies;
  const BitWord* allowed;  // Null if every column is.
  WeightBounds bounds;
  Grid grid;
  SplitParams params;

  RB_HOST_DEVICE bool Allows(size_t column) const {
    return allowed == nullptr || HasBit(allowed, column);
  }

  template <typename Integer>
  RB_HOST_DEVICE ColumnHistogram<Integer> Column(uint32_t column) const {
    return {histogram, slots, grid.limbs, column, columns[column]};
  }

  RB_HOST_DEVICE SplitScorer Scorer() const { return {params, bounds, grid.ToReal(total)}; }

  // Replaces `best` if this split beats it.
  template <typename Integer>
  RB_HOST_DEVICE void Try(const SplitScorer& scorer, SplitRule rule, uint32_t step,
                          IntegerPair<Integer> left, Split& best) const {
    const ColumnPolicy policy = policies[rule.column];
    const float gain =
        scorer.Gain(grid.ToReal(left), grid.ToReal(total.As<Integer>() - left), policy.direction);
    const Candidate candidate{gain, rule, policy.rank, step};
    if (candidate.Beats(best.candidate)) best = {candidate, left.template As<Int128>()};
  }
};

}  // namespace reproboost
