#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/objective/auc.h"
#include "src/objective/objective.h"
#include "src/objective/term.h"
#include "src/runtime/settings.h"

namespace reproboost {

// Either the area under a curve, or else a function of the weighted mean of a term.
struct Metric {
  std::string name;  // As XGBoost logs it.
  std::optional<Curve> curve;
  TermKind term = TermKind::kSquaredError;
  std::vector<float> parameters = {};  // The term's: none, one, or one for each quantile.

  // Each has the same share in the mean. Throws if the metric does not fit the model.
  std::vector<Term> Terms(const Objective& objective, size_t outputs) const;
  double FromMean(double mean) const;
};

// Takes `eval_metric`, `disable_default_eval_metric` and the chosen metrics' own parameters.
std::vector<Metric> ParseMetrics(Settings& settings, const Objective& objective);
std::vector<std::string_view> MetricNames();

}  // namespace reproboost
