#include "src/conformance/problems/generator.h"

#include <algorithm>
#include <cmath>

#include <map>
#include "src/conformance/problems/random.h"
#include "src/runtime/float_environment.h"

namespace reproboost {
namespace {

// The value with a share `u` of the distribution below it.
double Quantile(const InputSpec& spec, double u) {
  const double low = spec.low;
  const double high = spec.high;
  switch (spec.distribution) {
    case Distribution::kUniform:
      return low + u * (high - low + (spec.type == ValueType::kU8 ? 1 : 0));
    case Distribution::kLogUniform: {
      const double exponent = std::ilogb(low) + u * (std::ilogb(high) + 1 - std::ilogb(low));
      const double whole = std::floor(exponent);
      return std::ldexp(1 + (exponent - whole), static_cast<int>(whole));
    }
    case Distribution::kHeavyTail: {
      const double odds = (u - 0.5) / (std::min(u, 1 - u) + 0x1p-40);
      return odds * odds * odds;
    }
    case Distribution::kPointMass:
      if (u >= 0.05 && u < 0.95) return u < 0.5 ? -0.0 : 0.0;
      return u < 0.5 ? low * (1 - u * 20) : high * (u * 20 - 19);
  }
  return 0;
}

float ValueAt(const InputSpec& spec, double u) {
  double value = Quantile(spec, u);
  if (spec.type == ValueType::kU8) value = std::floor(value);
  value = std::clamp<double>(value, spec.low, spec.high);
  if (spec.type == ValueType::kF16 && value != 0) {
    const int unit = std::max(std::ilogb(value), -14) - 10;
    value = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  }
  return static_cast<float>(value);
}

// Scrambled, so that neighbouring codes are not alike.
float CodeAt(size_t column, double u) {
  const size_t count = size_t{3} << (2 * column);
  return static_cast<float>(static_cast<size_t>(u * static_cast<double>(count)) * 7 % count * 2);
}

void AddExtras(const TableSpec& spec, Random& random, Table& table) {
  std::map<float, float> weights_of_queries;
  for (size_t row = 0; spec.queries != 0 && row < spec.rows; ++row) {
    const double u = random.Uniform();
    const float id = table.qid.emplace_back(
        static_cast<float>(std::floor(u * u * static_cast<double>(spec.queries))));
    if (!spec.weights || table.weights[row] == 0) continue;
    table.weights[row] = weights_of_queries.try_emplace(id, table.weights[row]).first->second;
  }
  for (size_t row = 0; spec.has_bounds && row < spec.rows; ++row) {
    const float time = table.labels[row];
    table.lower_bounds.push_back(row % 4 == 1 ? 0 : time);
    table.upper_bounds.push_back(row % 4 == 2 ? INFINITY : time * (row % 4 == 3 ? 2.0F : 1.0F));
  }
  for (size_t column = 0; spec.has_feature_weights && column < spec.columns; ++column) {
    table.feature_weights.push_back(static_cast<float>(spec.columns - 1 - column));
  }
}

}  // namespace

Table Generate(const TableSpec& spec, uint64_t seed) {
  const ScopedFloatEnvironment environment;
  Random random(seed);
  Table table{std::vector<std::vector<float>>(spec.columns)};
  table.categorical_columns = spec.categorical_columns;
  for (size_t row = 0; row < spec.rows; ++row) {
    double signal = random.Uniform() / 2;
    for (size_t column = 0; column < spec.columns; ++column) {
      const double u = random.Uniform();
      const bool absent = random.Uniform() < spec.features.absent;
      const float value =
          column < spec.categorical_columns ? CodeAt(column, u) : ValueAt(spec.features, u);
      table.columns[column].push_back(absent ? kMissing : value);
      // Missing acts as low in one column and as high in the other, so it is sent both ways.
      if (column < 2) signal += (absent ? static_cast<double>(column) : u) / 4;
    }
    // One label in eight is pure noise, which also reaches the ends of the distribution.
    const double noise = random.Uniform();
    table.labels.push_back(ValueAt(spec.labels, row % 8 == 0 ? noise : signal));
    if (spec.weights) {
      const double u = random.Uniform();
      const bool absent = random.Uniform() < spec.weights->absent;
      table.weights.push_back(absent ? 0 : ValueAt(*spec.weights, u));
    }
  }
  AddExtras(spec, random, table);
  return table;
}

}  // namespace reproboost
