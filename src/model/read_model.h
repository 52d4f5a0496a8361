#pragma once

#include <string_view>

#include "src/model/model.h"

namespace reproboost {

// Reads any tree model that XGBoost 3.1 or later has saved as UBJSON. What it returns is well
// formed: one path from the root reaches each node, and each feature, category and output exists.
Model ReadModel(std::string_view ubjson);

}  // namespace reproboost
