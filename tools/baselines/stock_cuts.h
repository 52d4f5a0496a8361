#pragma once

#include "src/conformance/baselines.h"

namespace reproboost::check {

// Sets the cuts that the linked XGBoost finds on the CPU, under its version's scope.
void RecordStockCuts(Baselines& baselines);

}  // namespace reproboost::check
