// What only some trainings read.
#pragma once

#include <optional>
#include <vector>

#include "src/data/array_view.h"

namespace reproboost {

struct ExtraInputs {
  std::optional<ArrayView> qid = {};  // At most one of these two.
  std::optional<ArrayView> group = {};
  std::optional<ArrayView> label_lower_bound = {};  // Both of these, or neither.
  std::optional<ArrayView> label_upper_bound = {};
  std::optional<ArrayView> feature_weights = {};
};

// All lower ones, then all upper ones. No lower bound is 0, and no upper bound infinity.
std::vector<float> ReadBounds(const ExtraInputs& inputs, size_t rows);

std::vector<float> ReadFeatureWeights(const ArrayView& given, size_t columns);

}  // namespace reproboost
