#pragma once

#include <map>
#include <string>

#include "src/model/model.h"

namespace reproboost {

// As a UBJSON file for XGBoost 3.1 or later. The model must have neither DART weights nor vector
// leaves.
std::string WriteModel(const Model& model);

// Those that WriteModel gives the file.
std::map<std::string, std::string> StoredAttributes(const Model& model);

// Throws if XGBoost could not read a model with these feature names back from its own JSON.
void RequireSavableNames(const Schema& schema);

}  // namespace reproboost
