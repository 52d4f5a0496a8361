// An objective is a loss, and all that XGBoost attaches to its name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include <span>
#include "src/objective/label_passes.h"
#include "src/objective/label_range.h"
#include "src/objective/link.h"
#include "src/objective/loss.h"
#include "src/objective/pair_rule.h"
#include "src/runtime/settings.h"

namespace reproboost {

// XGBoost's floor for probabilities that go into a logarithm.
inline constexpr float kProbabilityFloor = 1e-6F;

float Logit(float probability);

enum class InterceptRule {
  kMeanLabel,
  kScaledMean,
  kMeanLog1p,
  kMajority,
  kNewtonStep,  // One, from a margin of zero.
  kNewtonStepFromMean,
  kQuantile,
  kQuantileOfRows,  // Always some row's label.
  kExpectile,
  kMeanAndLogVariance,
  kClassShares,
  kZeroMargin,
  kHalf,
};

struct Objective {
  std::string_view name;
  Loss loss;  // Unless it has `pairs` or risk sets.
  Link link;
  LabelRange labels;
  InterceptRule intercept;
  std::string default_metric;
  LossSettings settings = {};
  size_t fixed_outputs = 0;           // If not 0, it takes one label per row.
  size_t classes = 0;                 // 0 unless the loss is Softmax.
  std::vector<float> quantiles = {};  // Or expectiles.
  // These compare rows with one another.
  std::optional<PairRule> pairs = {};
  bool has_risk_sets = false;

  // Margins per row, given the number of label columns.
  size_t Outputs(size_t targets) const;
  size_t TargetOf(size_t output) const { return fixed_outputs > 0 ? 0 : output; }
  bool ReadsBounds() const { return std::holds_alternative<FailureTime>(loss); }
  bool IsUnbiased() const { return pairs && pairs->is_unbiased; }
  // Whether one pass of the loss gives the gradients of all outputs.
  bool ServesAllOutputs() const;

  // Whether the loss needs the weighted mean of RootResidual.
  bool IsSmoothed() const;
  // It may point into this.
  Loss LossFor(size_t output, double mean_root_residual) const;

  void CheckLabels(LabelPasses& passes) const;

  // As in XGBoost, the metrics of a failure time see its margin.
  Link LinkForMetrics() const { return ReadsBounds() ? Link::kIdentity : link; }
  // The link function: from intercepts as the model file stores them.
  std::vector<float> MarginsOf(std::span<const float> base_scores) const;
  // For a link that takes each output alone.
  float MarginOf(float base_score) const;
  // The nearest intercept that every supported XGBoost reads alike. One that is out of range stays
  // as it is, for MarginOf to refuse.
  float StorableScore(float base_score) const;

  bool PredictsClassIndex() const { return name == "multi:softmax"; }
};

// Throws unless each label is in the range that `user`, an objective or a metric, needs.
void RequireLabelsIn(LabelRange range, size_t classes, std::string_view user, LabelPasses& passes);

}  // namespace reproboost
