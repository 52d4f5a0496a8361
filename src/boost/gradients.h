// The two ways in which a round's gradients reach a workspace.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "src/backend/gradient_margins.h"
#include "src/data/row_data.h"
#include "src/objective/objective.h"

namespace reproboost {

// For an objective that takes one row at a time.
void ComputeGradients(const Objective& objective, const RowData& data, size_t outputs,
                      GradientMargins& margins);

struct CallerGradients {
  std::vector<RowGradients> for_splits;  // From the columns beyond the model's outputs.
  std::optional<size_t> weightless_row;  // One that was given something in vain.
};

// From a custom objective: a column of each for every output, and at most as many again. As in
// XGBoost, it does the weighting. Rows of weight zero are left out.
CallerGradients TakeGradients(std::span<const ArrayView> g, std::span<const ArrayView> h,
                              const RowData& data, size_t outputs, bool has_vector_leaves,
                              GradientMargins& margins);

}  // namespace reproboost
