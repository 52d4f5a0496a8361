// The two ways in which a round's gradients reach a workspace.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "src/backend/gradient_margins.h"
#include "src/data/row_data.h"
#include "src/objective/objective.h"

namespace reproboost {

void ComputeGradients(const Objective& objective, const RowData& data, size_t outputs,
                      GradientMargins& margins);

// From a custom objective: a column of each for every output. As in XGBoost, it does the weighting.
// Rows of weight zero are left out; if it gave one of them something, returns that row.
std::optional<size_t> TakeGradients(std::span<const ArrayView> g, std::span<const ArrayView> h,
                                    const RowData& data, size_t outputs, GradientMargins& margins);

}  // namespace reproboost
