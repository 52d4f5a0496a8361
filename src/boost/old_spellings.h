// Parameters as older versions of XGBoost spelt them.
#pragma once

#include <string>
#include <vector>

#include "src/runtime/settings.h"

namespace reproboost {

// Adds a sentence to `notes` for each that it rewrites.
ParamTexts InTodaysSpelling(const ParamTexts& texts, std::vector<std::string>& notes);

}  // namespace reproboost
