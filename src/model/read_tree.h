#pragma once

#include <cstdint>
#include <utility>

#include "src/model/document.h"
#include "src/model/model.h"

namespace reproboost {

using XgboostVersion = std::pair<int64_t, int64_t>;  // Major and minor.

// Without the nodes that pruning has left behind. It also checks the indices that only XGBoost
// uses, as XGBoost follows them unchecked.
Tree ReadTree(const Json& json, const Schema& schema, XgboostVersion writer);

}  // namespace reproboost
