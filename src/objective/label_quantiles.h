#pragma once

#include <span>
#include <vector>

#include "src/objective/label_passes.h"

namespace reproboost {

// Of the labels of all workers, by their integer weights, as XGBoost defines them. From 3.5 on it
// never interpolates.
std::vector<float> LabelQuantiles(LabelPasses& passes, size_t target, std::span<const float> alphas,
                                  bool may_interpolate);

}  // namespace reproboost
