// The reference's model as it is served: its margins and its predictions on the raw values.
#pragma once

#include "src/conformance/stages/stage.h"

namespace reproboost {

Outcome ExpectedPrediction(const Problem& problem);
Outcome ActualPrediction(const Trial& trial);

}  // namespace reproboost
