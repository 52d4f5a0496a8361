// An objective is a loss, and all that XGBoost attaches to its name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "src/objective/label_passes.h"
#include "src/objective/label_range.h"
#include "src/objective/link.h"
#include "src/objective/loss.h"
#include "src/runtime/settings.h"

namespace reproboost {

// XGBoost's floor for probabilities that go into a logarithm.
inline constexpr float kProbabilityFloor = 1e-6F;

enum class InterceptRule {
  kMeanLabel,
  kNewtonStep,  // One, from a margin of zero.
  kNewtonStepFromMean,
  kQuantile,
  kClassShares,
};

struct Objective {
  std::string_view name;
  Loss loss;
  Link link;
  LabelRange labels;
  InterceptRule intercept;
  std::string default_metric;
  LossSettings settings = {};
  size_t classes = 0;  // 0 unless the loss is Softmax.
  std::vector<float> quantiles = {};

  // Margins per row, given the number of label columns.
  size_t Outputs(size_t targets) const;
  size_t TargetOf(size_t output) const { return classes > 0 || !quantiles.empty() ? 0 : output; }

  // Whether the loss needs the weighted mean of RootResidual.
  bool IsSmoothed() const;
  Loss LossFor(size_t output, double mean_root_residual) const;

  void CheckLabels(LabelPasses& passes) const;
  // The link function: from an intercept as the model file stores it.
  float MarginOf(float base_score) const;
  // The nearest intercept that every supported XGBoost reads alike. One that is out of range stays
  // as it is, for MarginOf to refuse.
  float StorableScore(float base_score) const;
  bool PredictsClassIndex() const { return name == "multi:softmax"; }
};

// Takes `objective` and that objective's own parameters.
Objective ParseObjective(Settings& settings);
std::vector<std::string_view> ObjectiveNames();
bool IsParamOfSomeObjective(std::string_view name);

// Metrics have these too.
float ParseHuberSlope(Settings& settings);
std::vector<float> ParseQuantiles(Settings& settings, std::string_view needed_by);

}  // namespace reproboost
