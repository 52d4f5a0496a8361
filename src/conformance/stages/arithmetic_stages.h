#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/conformance/stages/stage.h"

namespace reproboost {

// The series "exp" and "log" of the arguments, and two that show fused or inexact operations.
std::vector<float> ExpLogArguments(const Problem& problem);
Outcome ExpectedExpLog(const Problem& problem);
Outcome ActualExpLog(const Trial& trial);

// A series of one number for each list of terms: "features", "labels" and "weights".
std::map<std::string, std::vector<double>> SumTerms(const Problem& problem);
Outcome ExpectedSums(const Problem& problem);
Outcome ActualSums(const Trial& trial);

}  // namespace reproboost
