// From an objective's name and parameters to all that it stands for.
#pragma once

#include <string_view>
#include <vector>

#include "src/objective/objective.h"
#include "src/runtime/settings.h"

namespace reproboost {

// The XGBoost whose gradients, intercepts and defaults apply.
enum class Formulas { kOf34, kOf35 };

// Takes `objective` and that objective's own parameters.
Objective ParseObjective(Settings& settings, Formulas formulas = Formulas::kOf34);
std::vector<std::string_view> ObjectiveNames();
bool IsParamOfSomeObjective(std::string_view name);

// Metrics have these too.
float ParseHuberSlope(Settings& settings);
std::vector<float> ParseAlphas(Settings& settings, const std::string& name,
                               std::string_view needed_by);
FailureTime ParseFailureTime(Settings& settings);
std::string_view NameOf(Noise noise);
bool ParseExponentialGain(Settings& settings);

}  // namespace reproboost
