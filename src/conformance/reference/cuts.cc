#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <map>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

using Weights = std::map<float, Int128>;  // By distinct value.

bool IsPresent(const Table& table, size_t column, size_t row) {
  return table.Weight(row) > 0 && !std::isnan(table.columns[column][row]);
}

std::vector<Int128> IntegerWeights(const Table& table) {
  std::vector<Int128> integers(table.rows(), 1);
  if (table.weights.empty()) return integers;
  int exponent = 0;
  std::frexp(std::ranges::max(table.weights), &exponent);
  for (size_t row = 0; row < table.rows(); ++row) {
    const double units = std::nearbyint(std::ldexp(double{table.weights[row]}, 30 - exponent));
    integers[row] = static_cast<Int128>(std::max(units, 1.0));
  }
  return integers;
}

std::vector<float> InnerCuts(const Weights& weights, size_t bins) {
  std::vector<float> cuts;
  if (weights.size() <= bins) {
    for (const auto& [value, weight] : weights) {
      if (value != weights.begin()->first) cuts.push_back(value);
    }
    return cuts;
  }

  std::vector<Int128> descending;
  Int128 rest = 0;
  for (const auto& [value, weight] : weights) {
    descending.push_back(weight);
    rest += weight;
  }
  std::ranges::sort(descending, std::greater<>());
  size_t heavy = 0;
  while (descending[heavy] * (bins - heavy) > rest) rest -= descending[heavy++];

  Int128 below = 0;
  for (const auto& [value, weight] : weights) {
    const size_t next = cuts.size() + 1;
    if (next < bins && below >= next * rest) cuts.push_back(value);
    below += std::min(weight * (bins - heavy), rest);
  }
  return cuts;
}

}  // namespace

Cuts CutsOf(const Table& table, size_t max_bin) {
  const std::vector<Int128> row_weights = IntegerWeights(table);
  std::vector<size_t> row_lengths(table.rows());
  Cuts cuts;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    Weights weights;
    bool has_missing = false;
    for (size_t row = 0; row < table.rows(); ++row) {
      if (IsPresent(table, column, row)) {
        const float value = table.columns[column][row];
        weights[value == 0 ? 0 : value] += row_weights[row];
        ++row_lengths[row];
      } else if (table.Weight(row) > 0) {
        has_missing = true;
      }
    }
    const float largest = weights.empty() ? 0 : weights.rbegin()->first;
    cuts.is_categorical.push_back(column < table.categorical_columns);
    if (cuts.is_categorical.back()) {
      for (const auto& [code, weight] : weights) cuts.values.push_back(code);
      if (weights.empty()) cuts.values.push_back(0);
    } else {
      for (const float cut : InnerCuts(weights, max_bin == 256 && has_missing ? 255 : max_bin)) {
        cuts.values.push_back(cut);
      }
      const float last = largest + (std::abs(largest) + 1e-5F);
      cuts.values.push_back(std::isinf(last) ? FLT_MAX : last);
    }
    cuts.ptrs.push_back(cuts.values.size());
    cuts.min_values.push_back(weights.empty() ? 0 : weights.begin()->first);
    cuts.max_values.push_back(largest);
    cuts.has_missing.push_back(has_missing);
  }
  cuts.row_stride = std::ranges::max(row_lengths);
  return cuts;
}

int32_t BinOf(const Table& table, const Cuts& cuts, size_t column, size_t row) {
  if (!IsPresent(table, column, row)) return kNoBin;
  const std::span<const float> own = cuts.Of(column);
  const float value = table.columns[column][row];
  if (cuts.is_categorical[column]) {
    return static_cast<int32_t>(std::ranges::lower_bound(own, value) - own.begin());
  }
  const auto above = std::upper_bound(own.begin(), own.end() - 1, value);
  return static_cast<int32_t>(above - own.begin());
}

}  // namespace reproboost::reference
