// A table as tests hold it, and the containers in which they hand it to the engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "src/data/dataset.h"

namespace reproboost {

inline constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

struct Table {
  std::vector<std::vector<float>> columns;
  std::vector<float> labels = {};
  std::vector<float> weights = {};  // Empty if every weight is 1.
  size_t categorical_columns = 0;   // These come first, and hold codes.
  // Each is empty unless it is wanted.
  std::vector<float> qid = {};
  std::vector<float> lower_bounds = {};
  std::vector<float> upper_bounds = {};
  std::vector<float> feature_weights = {};

  size_t rows() const { return columns.front().size(); }
  std::vector<std::string> FeatureTypes() const;
  float Weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

// Row i of the result is row order[i].
Table Reordered(const Table& table, std::span<const size_t> order);
std::vector<size_t> RandomOrder(size_t rows, uint64_t seed);
// The same places go to each query, but its rows take them in the order of the table.
std::vector<size_t> WithQueriesInOrder(const Table& table, std::vector<size_t> order);
inline Table Shuffled(const Table& table, uint64_t seed) {
  return Reordered(table, RandomOrder(table.rows(), seed));
}

enum class Container { kColumns, kRowMajorFloat64, kCsr };

struct Packing {
  Container container = Container::kColumns;
  size_t batch_rows = std::numeric_limits<size_t>::max();
};

// Both own a copy of the table. Each batch is made for its visit and then freed.
std::shared_ptr<const BatchSource> PackedFeatures(const Table& table, Packing packing);
Dataset MakeDataset(const Table& table, const Context& context, Packing packing = {});

}  // namespace reproboost
