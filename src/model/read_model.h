#pragma once

#include <string_view>

#include "src/model/model.h"

namespace reproboost {

// Reads what determines the predictions of any tree model that XGBoost 3.1 or later has saved as
// UBJSON. Every tree returned is well formed: each node is reached from the root at most once.
Model ReadModel(std::string_view ubjson);

}  // namespace reproboost
