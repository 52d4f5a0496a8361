// LambdaRank: each pair of a query's rows with unequal labels pulls their scores apart, by as much
// as swapping them would change a measure of the ranking. For host and device.
#pragma once

#include <cstdint>

#include "src/numeric/elementary.h"
#include "src/objective/link.h"

namespace reproboost {

enum class RankMeasure { kPairs, kNdcg, kMap, kPrecision, kRoc, kPrecisionRecall };

// XGBoost's number for a count that is not set.
inline constexpr uint32_t kEveryRank = ~uint32_t{0};
inline constexpr uint32_t kDefaultRanks = 32;

RB_HOST_DEVICE float GainOf(float label, bool is_exponential) {
  return is_exponential ? static_cast<float>(PowerOfTwo(static_cast<int>(label)) - 1) : label;
}

RB_HOST_DEVICE double DiscountOf(size_t rank) {
  return kLn2 / WideLog(static_cast<double>(rank + 2));
}

struct PairRule {
  // The most by which the nearness of two scores multiplies a pair's terms.
  static constexpr double kMostBoost = 100;
  // A bias below this divides nothing.
  static constexpr float kLeastBias = 1e-16F;
  static constexpr double kMostSurprise = 17;

  RankMeasure measure = RankMeasure::kPairs;
  bool samples = false;  // Each row draws `pairs` others. Else the top `pairs` meet all below them.
  uint32_t pairs = kDefaultRanks;
  bool normalizes = true;
  bool boosts_near_scores = true;
  bool has_exponential_gain = true;
  bool is_unbiased = false;
  float bias_norm = 1;

  // The ranks that count in the measure.
  RB_HOST_DEVICE uint32_t Depth() const { return samples ? kEveryRank : pairs; }

  // What a query's sums are multiplied by, given that of the sizes of its gradients.
  RB_HOST_DEVICE double Norm(double pull) const {
    if (!normalizes) return 1;
    if (samples) return 1.0 / pairs;
    return pull > 0x1p-40 ? WideLog(1 + pull) / (kLn2 * pull) : 1 / kLn2;
  }
};

// What a pair's terms are divided by, as a line in the gap between its scores.
struct LeadDivisor {
  RB_HOST_DEVICE explicit LeadDivisor(bool boosts_near_scores)
      : slope(boosts_near_scores ? 1 : 0), least(boosts_near_scores ? 0.01 : 1) {}

  double slope;
  double least;
};

// For the row with the higher label. The other gets the opposite gradient.
struct PairTerms {
  // `lead` is that row's score less the other's, and `change` that of the measure, up to 1.
  RB_HOST_DEVICE PairTerms(float lead, double change, LeadDivisor divisor)
      : chance(Sigmoid(lead)),
        size(::fabs(change) / (::fabsf(lead) * divisor.slope + divisor.least)) {}

  RB_HOST_DEVICE double Gradient() const { return (chance - 1) * size; }
  RB_HOST_DEVICE double Hessian() const { return 2 * chance * (1 - chance) * size; }
  RB_HOST_DEVICE double Cost() const { return -WideLog(chance < 1 ? 1 - chance : 0x1p-24) * size; }

  double chance;
  double size;
};

// Of a ranking, as a mean over the queries.
struct QueryMetric {
  RankMeasure measure;
  uint32_t depth = kDefaultRanks;  // As in XGBoost, also without @.
  bool has_exponential_gain = true;
  bool is_strict = false;  // A query without a relevant row scores 0, not 1.
};

}  // namespace reproboost
