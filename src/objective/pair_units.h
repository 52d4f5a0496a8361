// The terms of one pair of a query's rows, on the query's grid. For host and device.
#pragma once

#include <array>

#include "src/numeric/fixed_point.h"
#include "src/numeric/float_bits.h"
#include "src/objective/pair_rule.h"

namespace reproboost {

// Its arrays go by rank.
template <RankMeasure kMeasure, bool kIsUnbiased>
struct PairUnits {
  const float* labels;
  const float* scores;
  const float* gains;  // These two serve NDCG, and the next two MAP.
  const double* discounts;
  const double* hits;
  const double* precisions;
  std::array<const float*, 2> biases;  // Negative beyond the positions that have one.
  std::array<int64_t*, 2> costs;
  double per_best;
  double per_unit;
  LeadDivisor divisor;

  // Returns those of the upper row, and adds the costs of both.
  template <typename Team>
  RB_HOST_DEVICE LimbSum TermsOf(size_t upper, size_t lower) const {
    // Products, and not branches, which would keep a loop over pairs from being vectorised.
    const float sign = labels[upper] > labels[lower] ? 1.0F : -1.0F;
    const float counts = labels[upper] == labels[lower] ? 0.0F : 1.0F;
    const PairTerms terms(sign * (scores[upper] - scores[lower]), Change(upper, lower) * counts,
                          divisor);
    double g = terms.Gradient();
    double h = terms.Hessian();
    if constexpr (kIsUnbiased) {
      const std::array<size_t, 2> pair = {sign > 0 ? upper : lower, sign > 0 ? lower : upper};
      const std::array<double, 2> bias = {biases[0][pair[0]], biases[1][pair[1]]};
      for (size_t side = 0; side < 2; ++side) {
        if (bias[side] < 0 || bias[1 - side] < PairRule::kLeastBias) continue;
        Team::Add(&costs[side][pair[side]], UnitsOf(terms.Cost() / bias[1 - side]));
      }
      if (bias[0] >= PairRule::kLeastBias && bias[1] >= PairRule::kLeastBias) {
        g /= bias[0] * bias[1];
        h /= bias[0] * bias[1];
      }
    }
    return {UnitsOf(sign * g), UnitsOf(h)};
  }

 private:
  // To nearest-even.
  RB_HOST_DEVICE int64_t UnitsOf(double term) const {
    return BitCast<int64_t>(term * per_unit + kShifter) - BitCast<int64_t>(double{kShifter});
  }

  // In the measure, if the rows at these ranks were swapped.
  RB_HOST_DEVICE double Change(size_t upper, size_t lower) const {
    if constexpr (kMeasure == RankMeasure::kNdcg) {
      return (double{gains[upper]} - gains[lower]) * (discounts[upper] - discounts[lower]) *
             per_best;
    } else if constexpr (kMeasure == RankMeasure::kMap) {
      const double at_upper = (hits[upper] + 1 - labels[upper]) / static_cast<uint32_t>(upper + 1);
      const double between = precisions[lower - 1] - precisions[upper];
      return (at_upper - hits[lower] / static_cast<uint32_t>(lower + 1) + between) * per_best;
    } else {
      return 1;
    }
  }
};

}  // namespace reproboost
