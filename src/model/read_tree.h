#pragma once

#include "src/model/document.h"
#include "src/model/model.h"

namespace reproboost {

// Without the nodes that pruning has left behind. It also checks the indices that only XGBoost
// uses, as XGBoost follows them unchecked.
Tree ReadTree(const Json& json, const Schema& schema);

}  // namespace reproboost
