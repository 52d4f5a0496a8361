// Finds a column's best split for a tree with vector leaves. For host and device, by a team.
//
// It offers the splits that split_scan.h and category_scan.h do, with the same rules and steps. The
// outputs take turns, and each adds its scores to those of all *candidates*: one for each place in
// the column's order of bins, and each side that missing values can take.
#pragma once

#include <array>

#include "src/rules/category_scan.h"
#include "src/rules/split_scan.h"
#include "src/rules/vector_split.h"
#include "src/runtime/scratch.h"

namespace reproboost {

// All that the search for one node's split reads, in host or device memory.
struct VectorSearch {
  NodeSearch common;  // Its histogram holds the limbs of one output after those of another.
  size_t outputs;
  const OutputNode* parts;
  const Grid* grids;  // They have equally many limbs.

  template <typename Integer>
  RB_HOST_DEVICE ColumnHistogram<Integer> Column(size_t output, uint32_t column) const {
    const int limbs = grids[0].limbs;
    return {common.histogram + output * limbs * common.slots, common.slots, limbs, column,
            common.columns[column]};
  }
};

template <typename Integer, typename Team>
class VectorScan {
 public:
  using Sum = IntegerPair<Integer>;
  static constexpr size_t kScratchPerBin = sizeof(Sum) + sizeof(uint64_t) + 12 * sizeof(double);

  // The scratch needs that many bytes for each bin, and for one more.
  RB_HOST_DEVICE VectorScan(const VectorSearch& node, uint32_t column, const Team& team,
                            Scratch scratch)
      : node_(node),
        team_(team),
        column_(column),
        bins_(node.common.columns[column]),
        params_(node.common.params.ForChildrenOf(bins_)),
        is_walked_(bins_.is_categorical && !params_.IsOneHot(bins_.bins)),
        before_(scratch.Take<Sum>(bins_.bins + 1)),
        keys_(scratch.Take<uint64_t>(bins_.bins)) {
    for (double*& sums : sums_) sums = scratch.Take<double>(2 * size_t{bins_.bins});
    for (double*& reals : reals_) reals = scratch.Take<double>(bins_.bins);
    if (is_walked_) SortCategories();
  }

  RB_HOST_DEVICE void FindBest(Candidate* best) const {
    team_.ForEach(2 * size_t{bins_.bins},
                  [&](size_t i) { sums_[kScore][i] = sums_[kLeftH][i] = sums_[kRightH][i] = 0; });
    double parent_score = 0;
    for (size_t output = 0; output < node_.outputs; ++output) {
      const RealSum total = node_.grids[output].ToReal(node_.parts[output].total);
      const SplitParams& plain = node_.common.params;
      parent_score += WideScore(plain, total, node_.parts[output].bounds.Clip(plain.Weight(total)));
      AddOutput(output);
    }
    team_.Once([&] {
      Candidate found{};
      for (const bool missing_left : {true, false}) KeepBest(missing_left, parent_score, found);
      *best = found;
    });
  }

  // `right_codes` starts as zeros, and `lefts` gets each output's sum.
  RB_HOST_DEVICE void Describe(SplitRule rule, BitWord* right_codes, GradientSum* lefts) const {
    team_.Once([&] {
      if (!bins_.is_categorical) return;
      const auto set = [&](BinIndex code) {
        right_codes[code / kWordBits] |= BitWord{1} << code % kWordBits;
      };
      if (!rule.missing_left) set(bins_.bins);
      if (!is_walked_) return set(rule.boundary);
      uint64_t boundary_key = 0;
      for (BinIndex i = 0; i < bins_.bins; ++i)
        boundary_key = BinAt(i) == rule.boundary ? keys_[i] : boundary_key;
      for (BinIndex i = 0; i < bins_.bins; ++i) {
        if (IsRightOf(keys_[i], boundary_key, /*is_one_hot=*/false, rule.missing_left))
          set(BinAt(i));
      }
    });
    team_.ForEach(node_.outputs, [&](size_t output) {
      const auto column = node_.template Column<Integer>(output, column_);
      Sum other{};  // The side without the missing values.
      for (BinIndex bin = 0; bin < bins_.bins; ++bin) {
        const bool goes_left =
            rule.GoesLeft(bin, bins_, bins_.is_categorical ? right_codes : nullptr);
        if (goes_left != rule.missing_left) other += column.At(bin);
      }
      const GradientSum wide = other.template As<Int128>();
      lefts[output] = rule.missing_left ? node_.parts[output].total - wide : wide;
    });
  }

 private:
  enum : size_t { kScore, kLeftH, kRightH };

  RB_HOST_DEVICE BinIndex BinAt(size_t place) const {
    return static_cast<BinIndex>(is_walked_ ? keys_[place] : place);
  }

  // By how far each one's weights point the way that the node's do.
  RB_HOST_DEVICE void SortCategories() {
    const SplitParams& plain = node_.common.params;
    const SplitParams of_node = plain.orders_without_penalties ? plain.ForOrder() : plain;
    team_.ForEach(bins_.bins, [&](size_t bin) {
      double along = 0;
      double hessian = 0;
      for (size_t output = 0; output < node_.outputs; ++output) {
        const Grid grid = node_.grids[output];
        const RealSum own = grid.ToReal(node_.template Column<Integer>(output, column_).At(bin));
        along += double{of_node.Weight(grid.ToReal(node_.parts[output].total))} *
                 plain.ForOrder().Weight(own);
        hessian += own.h;
      }
      keys_[bin] = CategoryKey(static_cast<float>(along), plain.smoothing.IsRare(hessian),
                               static_cast<BinIndex>(bin));
    });
    team_.Sort(keys_, bins_.bins);
    common_ = static_cast<BinIndex>(
        PartitionPoint({0, bins_.bins}, [&](size_t i) { return !IsRareKey(keys_[i]); }));
  }

  RB_HOST_DEVICE size_t CandidatesOf(bool missing_left) const {
    if (is_walked_)
      return params_.WalkLength(bins_.bins) < common_ ? params_.WalkLength(bins_.bins) : common_;
    if (bins_.is_categorical) return bins_.bins;
    if (missing_left) return bins_.has_missing ? bins_.bins : 0;
    return bins_.bins - (bins_.last_cut_is_above ? 0 : 1);
  }

  RB_HOST_DEVICE void AddOutput(size_t output) const {
    const auto column = node_.template Column<Integer>(output, column_);
    Sum* before = before_;
    team_.Once([&] {
      Sum running{};
      before[0] = running;
      for (size_t i = 0; i < column.bins.bins; ++i)
        before[i + 1] = running = running + column.At(BinAt(i));
    });
    const Sum total = node_.parts[output].total.template As<Integer>();
    const Sum present = before[bins_.bins];
    const size_t common = common_;
    if (is_walked_) {
      AddScores(output, true, [=](size_t i) { return total - before[i + 1]; });
      AddScores(output, false, [=](size_t i) { return before[common] - before[common - 1 - i]; });
    } else if (bins_.is_categorical) {
      AddScores(output, true, [=](size_t i) { return total - (before[i + 1] - before[i]); });
      AddScores(output, false, [=](size_t i) { return present - (before[i + 1] - before[i]); });
    } else {
      AddScores(output, true, [=](size_t i) { return before[i] + (total - present); });
      AddScores(output, false, [=](size_t i) { return before[i + 1]; });
    }
  }

  // Two loops, as the second vectorises on targets where the first does not.
  template <typename LeftOf>
  RB_HOST_DEVICE void AddScores(size_t output, bool missing_left, LeftOf left_of) const {
    const size_t count = CandidatesOf(missing_left);
    if (count == 0) return;
    const Grid grid = node_.grids[output];
    const Sum total = node_.parts[output].total.template As<Integer>();
    const std::array<double*, 4> reals = reals_;
    team_.ForEach(count, [=](size_t i) {
      const RealSum left = grid.ToReal(left_of(i));
      const RealSum right = grid.ToReal(total - left_of(i));
      reals[0][i] = left.g;
      reals[1][i] = left.h;
      reals[2][i] = right.g;
      reals[3][i] = right.h;
    });
    const size_t first = missing_left ? 0 : bins_.bins;
    const std::array sums = {sums_[kScore] + first, sums_[kLeftH] + first, sums_[kRightH] + first};
    const SplitParams params = params_;
    const WeightBounds bounds = node_.parts[output].bounds;
    const auto add = [=](size_t i, float direction) {
      const RealSum left{reals[0][i], reals[1][i]};
      const RealSum right{reals[2][i], reals[3][i]};
      const std::array<float, 2> weights = ChildWeights(params, bounds, direction, left, right);
      sums[kScore][i] += WideScore(params, left, weights[0]) + WideScore(params, right, weights[1]);
      sums[kLeftH][i] += left.h;
      sums[kRightH][i] += right.h;
    };
    const float direction = node_.common.policies[column_].direction;
    if (direction == 0) return team_.ForEach(count, [=](size_t i) { add(i, 0); });
    team_.ForEach(count, [=](size_t i) { add(i, direction); });
  }

  RB_HOST_DEVICE void KeepBest(bool missing_left, double parent_score, Candidate& best) const {
    double grouped = 0;
    const size_t count = CandidatesOf(missing_left);
    for (uint32_t i = 0; i < count; ++i) {
      const size_t at = (missing_left ? 0 : bins_.bins) + size_t{i};
      const double left = sums_[kLeftH][at];
      const double right = sums_[kRightH][at];
      if (is_walked_ && !params_.smoothing.EndsGroup(missing_left ? right : left,
                                                     missing_left ? left : right, grouped)) {
        continue;
      }
      if (sums_[kScore][at] - parent_score < best.gain * (1 - 0x1p-20)) continue;
      Candidate own = CandidateAt(missing_left, i);
      own.gain = VectorGain(params_, node_.outputs, sums_[kScore][at], parent_score, left, right);
      if (own.Beats(best)) best = own;
    }
  }

  RB_HOST_DEVICE Candidate CandidateAt(bool missing_left, uint32_t i) const {
    const uint32_t rank = node_.common.policies[column_].rank;
    if (is_walked_) {
      return {0,
              {column_, BinAt(missing_left ? i : common_ - 1 - i), missing_left},
              rank,
              missing_left ? i : bins_.bins + i};
    }
    if (bins_.is_categorical)
      return {0, {column_, i, missing_left}, rank, 2 * i + (missing_left ? 0 : 1)};
    const SplitRule rule{column_, missing_left ? i : i + 1, missing_left};
    return {0, rule, rank, rule.ScanStep()};
  }

  const VectorSearch& node_;
  const Team& team_;
  uint32_t column_;
  ColumnBins bins_;
  SplitParams params_;
  bool is_walked_;
  BinIndex common_ = 0;  // The categories that are not rare.
  Sum* before_;          // By place in the order, for one output.
  uint64_t* keys_;
  std::array<double*, 3> sums_{};   // By candidate, over the outputs so far.
  std::array<double*, 4> reals_{};  // By candidate, for one output and side.
};

}  // namespace reproboost
