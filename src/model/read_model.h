#pragma once

#include <string_view>

#include "src/model/model.h"

namespace reproboost {

// Reads any tree model that XGBoost has saved as UBJSON. What it returns is well
// formed: one path from the root reaches each node, and each feature, category and output exists.
Model ReadModel(std::string_view ubjson);

// Throws where ReadModel would. What passes is safe for XGBoost to convert.
void CheckJsonModel(std::string_view json);

}  // namespace reproboost
