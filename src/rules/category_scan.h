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

// Comes last in both walks, which stop before it.
inline constexpr uint32_t kRareCategory = 0xFFFFFFFEU;

// Ascends from the light end. No two are equal, and none is 0 or ~0.
RB_HOST_DEVICE uint64_t CategoryKey(float weight, bool is_rare, BinIndex bin) {
  return uint64_t{is_rare ? kRareCategory : OrderedKey(weight + 0.0F)} << 32 | bin;
}

RB_HOST_DEVICE uint64_t CategoryKey(const SplitParams& params, RealSum sum, BinIndex bin) {
  return CategoryKey(params.ForOrder().Weight(sum), params.smoothing.IsRare(sum.h), bin);
}

RB_HOST_DEVICE bool IsRareKey(uint64_t key) { return key >> 32 == kRareCategory; }

// A walk takes the bins in ascending order of this.
RB_HOST_DEVICE uint64_t KeyInWalk(Walk walk, uint64_t key) {
  return walk == Walk::kFromLight || IsRareKey(key) ? key : ~key;
}

// Rare categories go with the missing values.
RB_HOST_DEVICE bool IsRightOf(uint64_t key, uint64_t boundary_key, bool is_one_hot,
                              bool missing_left) {
  const bool in_walk = missing_left ? key <= boundary_key : key < boundary_key || IsRareKey(key);
  return is_one_hot ? key == boundary_key : in_walk;
}

template <typename Integer>
class CategoryScan {
 public:
  using Sum = IntegerPair<Integer>;

  // How far a walk has come.
  struct Walked {
    Sum sum{};
    double grouped = 0;
  };

  RB_HOST_DEVICE CategoryScan(const NodeSearch& node, uint32_t column)
      : node_(node),
        column_(node.Column<Integer>(column)),
        scorer_(node.Scorer().ForColumn(column_.bins)) {}

  RB_HOST_DEVICE const ColumnHistogram<Integer>& column() const { return column_; }
  RB_HOST_DEVICE bool IsOneHot() const { return node_.params.IsOneHot(bins()); }

  RB_HOST_DEVICE void TryOneHot(BinIndex bin, Sum missing, Split& best) const {
    const Sum others = node_.total.As<Integer>() - column_.At(bin);
    Try({column_.column, bin, true}, 2 * bin, others, best);
    Try({column_.column, bin, false}, 2 * bin + 1, others - missing, best);
  }

  RB_HOST_DEVICE uint32_t WalkLength() const { return node_.params.WalkLength(bins()); }

  RB_HOST_DEVICE uint64_t Key(Walk walk, BinIndex bin) const {
    return KeyInWalk(walk, CategoryKey(node_.params, node_.grid.ToReal(column_.At(bin)), bin));
  }

  RB_HOST_DEVICE void TryStep(Walk walk, uint32_t step, uint64_t key, Walked& walked,
                              Split& best) const {
    if (IsRareKey(key)) return;
    const bool from_light = walk == Walk::kFromLight;
    const auto bin = static_cast<BinIndex>(from_light ? key : ~key);
    walked.sum += column_.At(bin);
    const Sum rest = node_.total.As<Integer>() - walked.sum;
    if (!node_.params.smoothing.EndsGroup(node_.grid.ToReal(walked.sum).h,
                                          node_.grid.ToReal(rest).h, walked.grouped)) {
      return;
    }
    Try({column_.column, bin, from_light}, from_light ? step : bins() + step,
        from_light ? rest : walked.sum, best);
  }

  // For any code up to that of missing values.
  RB_HOST_DEVICE bool GoesRight(SplitRule rule, BinIndex code) const {
    if (code == bins()) return !rule.missing_left;
    return GoesRight(rule, Key(Walk::kFromLight, code), Key(Walk::kFromLight, rule.boundary));
  }

  // For a bin, from its key and the boundary's.
  RB_HOST_DEVICE bool GoesRight(SplitRule rule, uint64_t key, uint64_t boundary_key) const {
    return IsRightOf(key, boundary_key, IsOneHot(), rule.missing_left);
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
