#pragma once

#include "src/data/dataset.h"
#include "src/model/model.h"

namespace reproboost {

// Throws unless the model can be run on the dataset.
void RequireSameColumns(const Model& model, const Dataset& dataset);

}  // namespace reproboost
