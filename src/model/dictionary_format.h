// How XGBoost's model format keeps category dictionaries, as the member "cats" of an ensemble.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "src/data/schema.h"
#include "src/model/ubjson_writer.h"

namespace reproboost {

std::vector<Dictionary> ReadDictionaries(const nlohmann::json& ensemble);
void WriteDictionaries(const Schema& schema, UbjsonWriter& ensemble);

}  // namespace reproboost
