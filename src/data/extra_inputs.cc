#include "src/data/extra_inputs.h"

#include <cmath>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {

std::vector<float> ReadBounds(const ExtraInputs& inputs, size_t rows) {
  std::vector<float> bounds(2 * rows);
  const auto read = [&](const std::optional<ArrayView>& given, const char* name, size_t first) {
    if (!given) Reject(name, " is missing; give both bounds of the label");
    if (given->size != rows) {
      Reject(name, " has ", given->size, " values, but the data has ", rows, " rows");
    }
    given->CopyTo(0, std::span(bounds).subspan(first, rows));
  };
  read(inputs.label_lower_bound, "label_lower_bound", 0);
  read(inputs.label_upper_bound, "label_upper_bound", rows);
  for (size_t row = 0; row < rows; ++row) {
    float& lower = bounds[row];
    float& upper = bounds[rows + row];
    lower = lower == -INFINITY ? 0 : lower + 0.0F;
    upper += 0.0F;
    if (!std::isfinite(lower) || lower < 0) {
      Reject("row ", row, ": label_lower_bound is ", FloatText(lower),
             ", but must be a finite time of 0 or more");
    }
    if (std::isnan(upper) || upper < lower) {
      Reject("row ", row, ": label_upper_bound is ", FloatText(upper),
             ", but must be at least label_lower_bound, which is ", FloatText(lower),
             "; use infinity if there is no upper bound");
    }
  }
  return bounds;
}

std::vector<float> ReadFeatureWeights(const ArrayView& given, size_t columns) {
  if (given.size != columns) {
    Reject("feature_weights has ", given.size, " values, but the data has ", columns, " columns");
  }
  std::vector<float> weights(columns);
  given.CopyTo(0, std::span(weights));
  for (size_t column = 0; column < columns; ++column) {
    if (!std::isfinite(weights[column]) || weights[column] < 0) {
      Reject("column ", column, ": its feature weight is ", FloatText(weights[column]),
             ", but must be finite, and 0 or more");
    }
    weights[column] += 0.0F;
  }
  return weights;
}

}  // namespace reproboost
