#pragma once

#include <span>
#include <vector>

#include "src/objective/label_passes.h"

namespace reproboost {

// Of the labels of all workers, by their integer weights, as XGBoost defines them.
std::vector<float> LabelQuantiles(LabelPasses& passes, std::span<const float> alphas);

}  // namespace reproboost
