#pragma once

#include "src/model/model.h"
#include "src/runtime/settings.h"

namespace reproboost {

// The values of multi_strategy. A list of a model's parameters leaves out the first.
inline constexpr const char* kScalarLeaves = "one_output_per_tree";
inline constexpr const char* kVectorLeaves = "multi_output_tree";

// What any model file says about its training.
ParamTexts ParamsOf(const Model& model);

}  // namespace reproboost
