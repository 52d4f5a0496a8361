// Tables from a description. They are made of integer hashing and IEEE basic operations, and so
// have the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "src/conformance/problems/margin.h"
#include "src/conformance/problems/table.h"

namespace reproboost {

// Which values occur. All are held as float32.
enum class ValueType { kF32, kF16, kU8 };

enum class Distribution {
  kUniform,
  kLogUniform,  // Each power of two in the range is as likely. The range must be positive.
  kHeavyTail,   // Mostly near zero, with rare values out to the ends of the range.
  kPointMass,   // Nine in ten are zero, of either sign; the rest are uniform.
};

struct InputSpec {
  ValueType type;
  float low;
  float high;
  Distribution distribution;
  // Of the input's exact sum against a plain float64 sum.
  Margin margin;
  // The share of features that are missing, or of weights that are zero.
  double absent = 0;
};

struct TableSpec {
  size_t rows;
  size_t columns;
  InputSpec features;
  InputSpec labels;  // They depend on the first two columns, so that trees have something to find.
  std::optional<InputSpec> weights = std::nullopt;
  // These come first. Column j has at most 3 * 4^j categories, with gaps between their codes.
  size_t categorical_columns = 0;
  size_t queries = 0;       // At most. They differ in size, and their rows are scattered.
  bool has_bounds = false;  // Around the labels, with every kind of censoring.
  bool has_feature_weights = false;
};

Table Generate(const TableSpec& spec, uint64_t seed);

}  // namespace reproboost
