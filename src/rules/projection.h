#pragma once

#include <cstddef>
#include <vector>

#include "src/rules/tree_sample.h"

namespace reproboost {

// For XGBoost's multi_projection_ratio: random orthonormal vectors of that length, one after
// another.
std::vector<double> RandomBasis(size_t outputs, size_t components, const TreeSample& round);

}  // namespace reproboost
