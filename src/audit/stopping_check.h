// Whether best_iteration, up to which estimators predict, is what early stopping found.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/model/manifest.h"
#include "src/model/run_differences.h"

namespace reproboost {

// A metric's score after each round, from some round to the model's last.
struct ScoreCurve {
  std::string metric;
  size_t first_round = 0;
  std::vector<double> scores = {};
};

struct StoppingCheck {
  Findings wrong = {};
  // Why it remains open, if it does.
  std::optional<std::string> unchecked = {};
};

// Against the manifest, and against the scores on the evaluation set if there are any.
StoppingCheck CheckStopping(const Model& model, const Manifest& manifest,
                            const std::optional<ScoreCurve>& curve, bool is_custom_metric);

}  // namespace reproboost
