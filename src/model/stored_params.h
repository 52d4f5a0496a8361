#pragma once

#include "src/model/model.h"
#include "src/runtime/settings.h"

namespace reproboost {

// What any model file says about its training.
ParamTexts ParamsOf(const Model& model);

}  // namespace reproboost
