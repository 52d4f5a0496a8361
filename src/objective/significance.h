#pragma once

#include <span>

#include "src/data/row_data.h"
#include "src/runtime/context.h"

namespace reproboost {

// XGBoost's ams: the approximate median significance of the rows with the highest scores, taking
// that share of all, or for 0 and 1 the best share. Rows that tie at the edge each count in part.
double Significance(std::span<const float> scores, float share, const RowData& data,
                    const Context& context);

}  // namespace reproboost
