// Parameters that could not change the model in stock XGBoost either.
#pragma once

#include <string>

#include "src/objective/objective.h"
#include "src/runtime/settings.h"

namespace reproboost {

// Takes all that nothing has asked for. Returns a sentence on them, which is empty if they are only
// hints for XGBoost's speed.
std::string TakeUnusedParams(Settings& settings, const Objective& objective);

}  // namespace reproboost
