// What XGBoost offers and the engine does not.
#pragma once

#include <span>
#include <string_view>

namespace reproboost {

struct LackingParam {
  std::string_view name;
  // The setting, if any, under which XGBoost does just what the engine does.
  std::string_view neutral_value = {};
};

std::span<const LackingParam> LackingParams();
std::span<const std::string_view> LackingObjectives();
std::span<const std::string_view> LackingMetrics();

}  // namespace reproboost
