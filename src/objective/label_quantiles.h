#pragma once

#include <span>
#include <vector>

#include "src/data/row_data.h"

namespace reproboost {

// Of the labels of all workers, by their integer weights, as XGBoost defines them.
std::vector<float> LabelQuantiles(const RowData& data, std::span<const float> alphas);

}  // namespace reproboost
