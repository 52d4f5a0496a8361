// The arithmetic of a split, for host and device.
//
// It follows XGBoost 3.4 operation by operation, each rounding to float included, so that stock
// grows the same tree from the same sums. It has no branches, so that the host can vectorise it.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "src/backend/bins.h"
#include "src/numeric/fixed_point.h"

namespace reproboost {

struct SplitParams {
  float lambda = 1;
  float alpha = 0;
  float max_delta_step = 0;  // 0 for no limit.
  float min_child_weight = 1;

  RB_HOST_DEVICE float Weight(RealSum sum) const {
    const double below = sum.g < -alpha ? sum.g + alpha : 0;
    const double shrunk = sum.g > alpha ? sum.g - alpha : below;
    const double step = -shrunk / (sum.h + lambda);
    const double limit = max_delta_step == 0 ? DBL_MAX : max_delta_step;
    const double not_low = step < -limit ? -limit : step;
    const auto weight = static_cast<float>(not_low > limit ? limit : not_low);
    return sum.h > 0 ? weight : 0;
  }

  RB_HOST_DEVICE float Score(RealSum sum) const {
    const float w = Weight(sum);
    const float square = w * w;
    return static_cast<float>(
        -(2 * sum.g * w + (sum.h + lambda) * square + 2.0 * alpha * ::fabsf(w)));
  }

  // Zero for a split that is not allowed, gains nothing, or overflows.
  RB_HOST_DEVICE float Gain(RealSum left, RealSum right, float parent_score) const {
    const float gain = (Score(left) + Score(right)) - parent_score;
    const auto lighter_side = left.h < right.h ? left.h : right.h;
    const float if_positive = gain > 0 ? gain : 0;
    const float if_finite = if_positive <= FLT_MAX ? if_positive : 0;
    const float if_heavy_enough = lighter_side >= min_child_weight ? if_finite : 0;
    return lighter_side > 0 ? if_heavy_enough : 0;
  }
};

// Bins below `boundary` go left.
struct SplitRule {
  uint32_t column;
  BinIndex boundary;
  bool missing_left;

  RB_HOST_DEVICE bool GoesLeft(BinIndex code, ColumnBins bins) const {
    constexpr BinIndex kNoCode = ~BinIndex{0};
    const BinIndex also_left = missing_left ? bins.bins : kNoCode;
    return (static_cast<int>(code < boundary) | static_cast<int>(code == also_left)) != 0;
  }

  bool operator==(const SplitRule&) const = default;
};

struct Candidate {
  float gain;  // Zero if there is no split.
  SplitRule rule;

  // A total order, so candidates may be compared in any order. It ranks ties as XGBoost's scan
  // meets them: the lowest column; upward with missing on the right; downward with it on the left.
  RB_HOST_DEVICE bool Beats(const Candidate& other) const {
    if (gain != other.gain) return gain > other.gain;
    if (gain == 0) return false;
    if (rule.column != other.rule.column) return rule.column < other.rule.column;
    if (rule.missing_left != other.rule.missing_left) return !rule.missing_left;
    return rule.missing_left ? rule.boundary > other.rule.boundary
                             : rule.boundary < other.rule.boundary;
  }

  bool operator==(const Candidate&) const = default;
};

struct Split {
  Candidate candidate;
  GradientSum left;

  bool operator==(const Split&) const = default;
};

}  // namespace reproboost
