// The stages that start from the table alone.
#pragma once

#include "src/conformance/stages/stage.h"
#include "src/model/model.h"

namespace reproboost {

Outcome ExpectedCuts(const Problem& problem);
Outcome ActualCuts(const Trial& trial);

Outcome ExpectedBins(const Problem& problem);
Outcome ActualBins(const Trial& trial);

Outcome Describe(const Model& model);
std::string ModelDigestOf(const Outcome& outcome);
Model Train(const Trial& trial);
Outcome ExpectedModel(const Problem& problem);
Outcome ActualModel(const Trial& trial);
Outcome ExpectedUpdate(const Problem& problem);
Outcome ActualUpdate(const Trial& trial);
Outcome ExpectedEvaluation(const Problem& problem);
Outcome ActualEvaluation(const Trial& trial);

}  // namespace reproboost
