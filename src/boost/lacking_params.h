// What XGBoost offers, would change the model, and the engine does not have.
#pragma once

#include <span>
#include <string_view>

#include "src/runtime/settings.h"

namespace reproboost {

struct LackingParam {
  std::string_view name;
  // The setting under which XGBoost does just what the engine does.
  std::string_view neutral_value;
  std::string_view advice = {};  // By default, to use that value.
};

std::span<const LackingParam> LackingParams();
std::span<const std::string_view> LackingObjectives();
std::span<const std::string_view> LackingMetrics();

// Throws one error that names each such setting, and what to use instead.
void RefuseWhatIsLacking(Settings& settings);

}  // namespace reproboost
