#pragma once

#include <cstddef>
#include <span>

#include "src/data/row_data.h"
#include "src/runtime/context.h"

namespace reproboost {

enum class Curve { kRoc, kPrecisionRecall };

// As XGBoost defines it: over classes, one against the rest, and over targets, their mean. NaN if
// some curve lacks positives or negatives. `predictions` holds one output after another; `classes`
// is 0 unless the labels are class numbers.
double AreaUnder(Curve curve, std::span<const float> predictions, const RowData& data,
                 size_t classes, const Context& context);

}  // namespace reproboost
