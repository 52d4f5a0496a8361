#pragma once

#include "src/model/model.h"

namespace reproboost {

// Removes each node but the root that has no parent. The rest keep their order.
void DropUnreachable(Tree& tree);

}  // namespace reproboost
