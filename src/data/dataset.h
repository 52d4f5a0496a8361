#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/data/array_view.h"
#include "src/data/batch.h"
#include "src/data/batch_reader.h"
#include "src/runtime/context.h"

namespace reproboost {

using RowIndex = uint32_t;
inline constexpr size_t kMaxRows = std::numeric_limits<RowIndex>::max();
// XGBoost's model format keeps a feature index in 31 bits.
inline constexpr size_t kMaxColumns = std::numeric_limits<int32_t>::max();

struct DatasetInputs {
  std::shared_ptr<const BatchSource> features;
  std::optional<ArrayView> labels;
  std::optional<ArrayView> weights;
  double missing = std::numeric_limits<double>::quiet_NaN();
  std::vector<std::string> feature_names;
  std::vector<std::string> feature_types;
};

// Counts of what is present. Rows of weight zero are in none of them.
struct Census {
  size_t rows = 0;
  size_t entries = 0;
  size_t longest_row = 0;
  std::vector<size_t> column_entries;
};

// A checked table. It copies labels and weights, and borrows the features from their source.
class Dataset {
 public:
  Dataset(DatasetInputs inputs, const Context& context);

  size_t rows() const { return shape_.rows; }
  size_t columns() const { return shape_.columns; }
  const Census& census() const { return census_; }
  // Whether storing only the values present beats storing every cell. Changes no result.
  bool is_sparse() const { return census_.entries < rows() * columns() / 4; }

  // Each is empty if it was not given.
  std::span<const float> labels() const { return labels_; }
  std::span<const float> weights() const { return weights_; }
  // The weights in one limb, as the cuts count them.
  std::span<const uint32_t> weight_units() const { return weight_units_; }
  const std::vector<std::string>& feature_names() const { return feature_names_; }
  const std::vector<std::string>& feature_types() const { return feature_types_; }

  void ForEachBatch(const std::function<void(const BatchReader&)>& visit) const;

 private:
  void CheckFeatureInfo() const;
  void ReadWeights(const ArrayView& weights);
  void CountEntries(const Context& context);

  std::shared_ptr<const BatchSource> features_;
  BatchShape shape_;
  float missing_;
  std::vector<float> labels_;
  std::vector<float> weights_;
  std::vector<uint32_t> weight_units_;
  std::vector<std::string> feature_names_;
  std::vector<std::string> feature_types_;
  Census census_;
};

// For a pass over the features that contradicts the census.
[[noreturn]] void RejectChangedFeatures();

}  // namespace reproboost
