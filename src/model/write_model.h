#pragma once

#include <string>

#include "src/model/model.h"

namespace reproboost {

// A model that the engine trained, as a UBJSON file for XGBoost 3.1 or later.
std::string WriteModel(const Model& model);

}  // namespace reproboost
