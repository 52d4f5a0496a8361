// The stages inside a round. They start from scattered margins, as in the middle of a training.
#pragma once

#include "src/conformance/stages/stage.h"

namespace reproboost {

// Each output's gradients, its grid, and its sum on that grid.
std::vector<GradientPair> GradientsIn(Workspace& workspace, size_t output);

Outcome ExpectedGradients(const Problem& problem);
Outcome ActualGradients(const Trial& trial);

// The rest follow the first output through the root and its two children.
Outcome ExpectedHistograms(const Problem& problem);
Outcome ActualHistograms(const Trial& trial);

Outcome ExpectedSplits(const Problem& problem);
Outcome ActualSplits(const Trial& trial);

// Which of four leaves each row ends in, and its margin after they are added.
Outcome ExpectedPartition(const Problem& problem);
Outcome ActualPartition(const Trial& trial);

}  // namespace reproboost
