#pragma once

#include <map>
#include <string>

#include "src/model/model.h"
#include "src/runtime/range.h"

namespace reproboost {

// As a UBJSON file for XGBoost 3.1 or later.
std::string WriteModel(const Model& model);
// As a model that has just those rounds, and no attributes.
std::string WriteRounds(const Model& model, Range rounds);

// Those that WriteModel gives the file.
std::map<std::string, std::string> StoredAttributes(const Model& model);

// Throws if XGBoost could not read a model with these feature names back from its own JSON.
void RequireSavableNames(const Schema& schema);

}  // namespace reproboost
