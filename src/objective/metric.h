#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <variant>
#include "src/objective/auc.h"
#include "src/objective/objective.h"
#include "src/objective/term.h"
#include "src/runtime/settings.h"

namespace reproboost {

// Those that need all rows in some order.
enum class Ordered { kPartialLikelihood, kSignificance };

struct Metric {
  std::string name;  // As XGBoost logs it.
  // A term stands for a function of its weighted mean.
  std::variant<TermKind, Curve, QueryMetric, Ordered> measure;
  std::vector<float> parameters = {};  // All that tell it from another of its name.

  // Each has the same share in the mean. Empty if it has none. Throws if the metric does not fit
  // the model.
  std::vector<Term> Terms(const Objective& objective, size_t outputs) const;
  double FromMean(double mean) const;
  // The parameters from which ParseMetrics gives a metric that scores alike.
  ParamTexts Texts() const;
};

// Takes `eval_metric`, `disable_default_eval_metric` and the chosen metrics' own parameters.
std::vector<Metric> ParseMetrics(Settings& settings, const Objective& objective);
std::vector<std::string_view> MetricNames();

}  // namespace reproboost
