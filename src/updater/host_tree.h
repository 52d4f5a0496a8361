#pragma once

#include <xgboost/tree_model.h>

#include "src/model/model.h"

namespace reproboost::updater {

// Into a tree that is still a lone root. The nodes keep their numbers.
void CopyTree(const Tree& from, xgboost::RegTree& to);

}  // namespace reproboost::updater
