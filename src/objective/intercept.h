#pragma once

#include <vector>

#include "src/objective/label_passes.h"
#include "src/objective/objective.h"

namespace reproboost {

// One for each output, as the model file stores them: XGBoost's estimates, from exact sums.
std::vector<float> FitBaseScore(const Objective& objective, LabelPasses& labels);

}  // namespace reproboost
