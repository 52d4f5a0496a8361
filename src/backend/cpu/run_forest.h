#pragma once

#include <span>
#include <vector>

#include "src/data/dataset.h"
#include "src/rules/flat_tree.h"

namespace reproboost::cpu {

// Backend::Predict, in one pass over the features and without a copy of them.
std::vector<float> RunForest(const Dataset& dataset, std::span<const FlatTree> trees,
                             std::span<const float> intercepts, const Context& context);

}  // namespace reproboost::cpu
