#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/data/row_data.h"
#include "src/objective/curve.h"
#include "src/runtime/context.h"

namespace reproboost {

// On the host, over all workers. `predictions` holds one output after another.
std::vector<CurveArea> MeasureCurves(Curve curve, std::span<const float> predictions,
                                     const RowData& data, size_t classes, const Context& context);

// As XGBoost defines it: over classes, one against the rest, and over targets, their mean. NaN if
// some curve lacks positives or negatives.
double MeanArea(Curve curve, std::span<const CurveArea> areas, size_t classes);

}  // namespace reproboost
