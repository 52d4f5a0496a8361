// Where XGBoost starts a prediction's margins.
//
// It takes the intercept's logarithm with the C library's logf, which rounds about one in 300 the
// other way than our own. So that a served margin has XGBoost's bits, and yet the same ones on
// every machine, this evaluates the approximation that glibc has used since 2.28.
#pragma once

#include <span>
#include <vector>

#include "src/objective/objective.h"

namespace reproboost {

float StockLog(float x);

std::vector<float> StockIntercepts(const Objective& objective, std::span<const float> base_scores);

}  // namespace reproboost
