#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <algorithm>
#include "src/rules/split.h"
#include "src/runtime/settings.h"

namespace reproboost {

// XGBoost's monotone_constraints and interaction_constraints. Both go by a column's position.
struct Constraints {
  std::vector<float> directions;  // Columns beyond its end are free.
  std::optional<std::vector<std::vector<uint32_t>>> interaction_groups;

  static Constraints Parse(Settings& settings);
  bool IsMonotone() const {
    return std::ranges::any_of(directions, [](float sign) { return sign != 0; });
  }
  ParamTexts Texts() const;  // Of those that are set.

  // For columns that have moved to these places. Those that constrain nothing are left out.
  Constraints Moved(std::span<const uint32_t> places) const;

  // Throws if a constraint names a column beyond these.
  std::vector<ColumnPolicy> Policies(std::span<const uint32_t> ranks) const;
};

}  // namespace reproboost
