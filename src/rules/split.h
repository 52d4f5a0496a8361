// The arithmetic of a split, for host and device.
//
// It follows XGBoost 3.4 operation by operation, each rounding to float included, so that stock
// grows the same tree from the same sums. It has no branches, so that the host can vectorise it.
#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#include "src/numeric/fixed_point.h"
#include "src/rules/bins.h"
#include "src/rules/category_smoothing.h"
#include "src/runtime/bit_set.h"

namespace reproboost {

struct SplitParams {
  float lambda = 1;
  float alpha = 0;
  float max_delta_step = 0;  // 0 for no limit.
  float min_child_weight = 1;
  uint32_t max_cat_to_onehot = 4;
  uint32_t max_cat_threshold = 64;
  CategorySmoothing smoothing = {};
  bool orders_without_penalties = false;  // As XGBoost does from 3.5.

  RB_HOST_DEVICE bool IsOneHot(BinIndex categories) const { return categories < max_cat_to_onehot; }

  // How many categories a walk from either end takes, of so many.
  RB_HOST_DEVICE uint32_t WalkLength(BinIndex categories) const {
    return (categories < max_cat_threshold ? categories : max_cat_threshold) - 1;
  }

  // Those for the children of a split on this column.
  RB_HOST_DEVICE SplitParams ForChildrenOf(ColumnBins bins) const {
    SplitParams own = *this;
    if (bins.is_categorical && !IsOneHot(bins.bins)) own.lambda += smoothing.l2;
    return own;
  }

  // Those whose weights put categories in order.
  RB_HOST_DEVICE SplitParams ForOrder() const {
    SplitParams own = *this;
    if (orders_without_penalties) {
      own.lambda = own.alpha = 0;
      own.max_delta_step = FLT_MAX;  // Keeps the weights finite.
    }
    if (smoothing.smooth != 0) own.lambda = smoothing.smooth;
    return own;
  }

  RB_HOST_DEVICE float Weight(RealSum sum) const {
    const double below = sum.g < -alpha ? sum.g + alpha : 0;
    const double shrunk = sum.g > alpha ? sum.g - alpha : below;
    const double step = -shrunk / (sum.h + lambda);
    const double limit = max_delta_step == 0 ? DBL_MAX : max_delta_step;
    const double not_low = step < -limit ? -limit : step;
    const auto weight = static_cast<float>(not_low > limit ? limit : not_low);
    return sum.h > 0 ? weight : 0;
  }

  RB_HOST_DEVICE float Score(RealSum sum, float w) const {
    const float square = w * w;
    return static_cast<float>(
        -(2 * sum.g * w + (sum.h + lambda) * square + 2.0 * alpha * ::fabsf(w)));
  }
};

// What monotone constraints leave to the weights of a node and of all below it.
struct WeightBounds {
  float lower = -std::numeric_limits<float>::infinity();
  float upper = std::numeric_limits<float>::infinity();

  RB_HOST_DEVICE float Clip(float weight) const {
    const float not_high = weight > upper ? upper : weight;
    return weight < lower ? lower : not_high;
  }

  // The children's, after a split into these weights.
  RB_HOST_DEVICE std::array<WeightBounds, 2> Divided(float direction, float left,
                                                     float right) const {
    const float middle = (Clip(left) + Clip(right)) / 2;
    const WeightBounds low{lower, middle};
    const WeightBounds high{middle, upper};
    if (direction == 0) return {*this, *this};
    return {direction > 0 ? low : high, direction > 0 ? high : low};
  }
};

struct ColumnPolicy {
  uint32_t rank;
  float direction;   // 1 if predictions must rise with the column, -1 if they must fall, else 0.
  float weight = 0;  // In draws of columns. 0 unless the table has feature weights.
};

// Scores the splits of one node.
class SplitScorer {
 public:
  RB_HOST_DEVICE SplitScorer(const SplitParams& params, WeightBounds bounds, RealSum total)
      : params_(params), bounds_(bounds), parent_score_(params.Score(total, Weight(total))) {}

  RB_HOST_DEVICE float parent_score() const { return parent_score_; }

  RB_HOST_DEVICE SplitScorer ForColumn(ColumnBins bins) const {
    SplitScorer own = *this;
    own.params_ = params_.ForChildrenOf(bins);
    return own;
  }

  // Zero for a split that is not allowed, gains nothing, or overflows.
  RB_HOST_DEVICE float Gain(RealSum left, RealSum right, float direction) const {
    const float left_weight = Weight(left);
    const float right_weight = Weight(right);
    const float gain =
        (params_.Score(left, left_weight) + params_.Score(right, right_weight)) - parent_score_;
    const auto lighter_side = left.h < right.h ? left.h : right.h;
    const float if_positive = gain > 0 ? gain : 0;
    const float if_finite = if_positive <= FLT_MAX ? if_positive : 0;
    const float if_monotone = direction * (right_weight - left_weight) < 0 ? 0 : if_finite;
    const float if_heavy_enough = lighter_side >= params_.min_child_weight ? if_monotone : 0;
    return lighter_side > 0 ? if_heavy_enough : 0;
  }

 private:
  RB_HOST_DEVICE float Weight(RealSum sum) const { return bounds_.Clip(params_.Weight(sum)); }

  SplitParams params_;
  WeightBounds bounds_;
  float parent_score_;
};

// In a numeric column, bins below `boundary` go left. For categories, see category_scan.h.
struct SplitRule {
  uint32_t column;
  BinIndex boundary;
  bool missing_left;

  // `right_codes` is null unless the column is categorical.
  RB_HOST_DEVICE bool GoesLeft(BinIndex code, ColumnBins bins, const BitWord* right_codes) const {
    if (right_codes != nullptr) return !HasBit(right_codes, code);
    constexpr BinIndex kNoCode = ~BinIndex{0};
    const BinIndex also_left = missing_left ? bins.bins : kNoCode;
    return (static_cast<int>(code < boundary) | static_cast<int>(code == also_left)) != 0;
  }

  // XGBoost scans upward with missing on the right, and then downward with it on the left.
  RB_HOST_DEVICE uint32_t ScanStep() const { return missing_left ? ~boundary : boundary; }

  bool operator==(const SplitRule&) const = default;
};

struct Candidate {
  float gain;  // Zero if there is no split.
  SplitRule rule;
  uint32_t rank;  // The column's.
  uint32_t step;  // When XGBoost's scan of the column would meet it.

  // A total order, so candidates may be compared in any order.
  RB_HOST_DEVICE bool Beats(const Candidate& other) const {
    if (gain != other.gain) return gain > other.gain;
    if (gain == 0) return false;
    return rank != other.rank ? rank < other.rank : step < other.step;
  }

  bool operator==(const Candidate&) const = default;
};

struct Split {
  Candidate candidate;
  GradientSum left;

  bool operator==(const Split&) const = default;
};

}  // namespace reproboost
