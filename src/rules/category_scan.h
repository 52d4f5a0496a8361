// Lists the splits that a categorical column offers, for host and device.
//
// With few categories, one goes right and the rest go left; the rule's boundary is that bin. With
// many, bins are ordered by their weight, and the lightest go right. A *walk* from the light end
// keeps missing values left, and its boundary is the last bin to go right. One from the heavy end
// keeps them right, and its boundary is the last bin to go left.
#pragma once

#include <cstdint>

#include "src/rules/split_scan.h"

namespace reproboost {

enum class Walk { kFromLight, kFromHeavy };

// Ascends from the light end. No two are equal, and none is 0 or ~0.
RB_HOST_DEVICE uint64_t CategoryKey(const SplitParams& params, RealSum sum, BinIndex bin) {
  return uint64_t{OrderedKey(params.Weight(sum) + 0.0F)} << 32 | bin;
}

template <typename Integer>
class CategoryScan {
 public:
  using Sum = IntegerPair<Integer>;

  RB_HOST_DEVICE CategoryScan(const NodeSearch& node, uint32_t column)
      : node_(node), column_(node.Column<Integer>(column)), scorer_(node.Scorer()) {}

  RB_HOST_DEVICE const ColumnHistogram<Integer>& column() const { return column_; }
  RB_HOST_DEVICE bool IsOneHot() const { return bins() < node_.params.max_cat_to_onehot; }

  RB_HOST_DEVICE void TryOneHot(BinIndex bin, Sum missing, Split& best) const {
    const Sum others = node_.total.As<Integer>() - column_.At(bin);
    Try({column_.column, bin, true}, 2 * bin, others, best);
    Try({column_.column, bin, false}, 2 * bin + 1, others - missing, best);
  }

  RB_HOST_DEVICE uint32_t WalkLength() const {
    return (bins() < node_.params.max_cat_threshold ? bins() : node_.params.max_cat_threshold) - 1;
  }

  // A walk takes the bins in ascending order of this.
  RB_HOST_DEVICE uint64_t Key(Walk walk, BinIndex bin) const {
    const uint64_t key = CategoryKey(node_.params, node_.grid.ToReal(column_.At(bin)), bin);
    return walk == Walk::kFromLight ? key : ~key;
  }

  // `passed` is the sum of the walk's earlier bins, and takes this one too.
  RB_HOST_DEVICE void TryStep(Walk walk, uint32_t step, uint64_t key, Sum& passed,
                              Split& best) const {
    const bool from_light = walk == Walk::kFromLight;
    const auto bin = static_cast<BinIndex>(from_light ? key : ~key);
    passed += column_.At(bin);
    Try({column_.column, bin, from_light}, from_light ? step : bins() + step,
        from_light ? node_.total.As<Integer>() - passed : passed, best);
  }

  // For any code up to that of missing values.
  RB_HOST_DEVICE bool GoesRight(SplitRule rule, BinIndex code) const {
    if (code == bins()) return !rule.missing_left;
    return GoesRight(rule, Key(Walk::kFromLight, code), Key(Walk::kFromLight, rule.boundary));
  }

  // For a bin, from its key and the boundary's.
  RB_HOST_DEVICE bool GoesRight(SplitRule rule, uint64_t key, uint64_t boundary_key) const {
    const uint64_t lowest = IsOneHot() ? boundary_key : 0;
    const uint64_t end = boundary_key + (IsOneHot() || rule.missing_left ? 1 : 0);
    return key - lowest < end - lowest;
  }

 private:
  RB_HOST_DEVICE BinIndex bins() const { return column_.bins.bins; }

  RB_HOST_DEVICE void Try(SplitRule rule, uint32_t step, Sum left, Split& best) const {
    node_.Try(scorer_, rule, step, left, best);
  }

  const NodeSearch& node_;
  ColumnHistogram<Integer> column_;
  SplitScorer scorer_;
};

}  // namespace reproboost
