// How XGBoost's model format keeps category dictionaries, as the member "cats" of an ensemble.
#pragma once

#include <vector>

#include "src/data/schema.h"
#include "src/model/document.h"
#include "src/model/ubjson_writer.h"

namespace reproboost {

std::vector<Dictionary> ReadDictionaries(const Json& ensemble, size_t columns);
void WriteDictionaries(const Schema& schema, UbjsonWriter& ensemble);

}  // namespace reproboost
