// How XGBoost's model format keeps category dictionaries, as the member "cats" of an ensemble.
#pragma once

#include "src/data/schema.h"
#include "src/model/document.h"
#include "src/model/model.h"
#include "src/model/ubjson_writer.h"

namespace reproboost {

// Into a model that has its number of columns.
void ReadDictionaries(const Json& ensemble, Model& model);
void WriteDictionaries(const Schema& schema, UbjsonWriter& ensemble);

}  // namespace reproboost
