#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/objective/loss.h"
#include "src/tree/tree_params.h"

namespace reproboost {

struct DeviceChoice {
  std::optional<int> cuda_ordinal;  // Empty for the CPU.
};

struct Params {
  // These describe the model.
  Loss loss = SquaredError{};
  TreeParams tree;
  size_t max_bin = 256;
  std::vector<float> base_score;  // Empty to fit it; else one, or one for each output.

  // These do not change it.
  DeviceChoice device;
  int threads = 0;
  bool warnings = true;
};

using ParamTexts = std::vector<std::pair<std::string, std::string>>;

// Takes XGBoost's names, aliases and defaults. Whatever it cannot honour is an error.
Params ParseParams(const ParamTexts& texts);

}  // namespace reproboost
