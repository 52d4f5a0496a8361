// The arithmetic of a split that serves several outputs, as in XGBoost 3.4. For host and device.
#pragma once

#include <array>

#include "src/rules/split.h"

namespace reproboost {

// One output's part of a node.
struct OutputNode {
  GradientSum total;
  WeightBounds bounds;
};

// Scores are summed over the outputs in their order, and rounded to float once.
RB_HOST_DEVICE double WideScore(const SplitParams& params, RealSum sum, float weight) {
  const double w = weight;
  return -(2 * sum.g * w + (sum.h + params.lambda) * (w * w) + 2.0 * params.alpha * ::fabs(w));
}

// An output whose weights would break a monotone constraint takes the best one for both sides, so
// that the others can still split.
RB_HOST_DEVICE std::array<float, 2> ChildWeights(const SplitParams& params, WeightBounds bounds,
                                                 float direction, RealSum left, RealSum right) {
  const std::array own = {bounds.Clip(params.Weight(left)), bounds.Clip(params.Weight(right))};
  if (direction == 0 || direction * (own[1] - own[0]) >= 0) return own;
  SplitParams of_both = params;
  of_both.lambda *= 2;
  of_both.alpha *= 2;
  const float pooled = bounds.Clip(of_both.Weight({left.g + right.g, left.h + right.h}));
  return {pooled, pooled};
}

// From sums over the outputs. Zero for a split that is not allowed, gains nothing, or overflows.
RB_HOST_DEVICE float VectorGain(const SplitParams& params, size_t outputs, double score,
                                double parent_score, double left_hessian, double right_hessian) {
  const auto gain = static_cast<float>(score - parent_score);
  const double lighter =
      (left_hessian < right_hessian ? left_hessian : right_hessian) / static_cast<double>(outputs);
  const bool is_heavy_enough = lighter > 0 && lighter >= params.min_child_weight;
  return is_heavy_enough && gain > 0 && gain <= FLT_MAX ? gain : 0;
}

}  // namespace reproboost
