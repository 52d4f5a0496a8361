#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "src/data/batch.h"
#include "src/data/batch_reader.h"
#include "src/data/row_data.h"
#include "src/data/schema.h"
#include "src/data/wide_values.h"
#include "src/runtime/context.h"
#include "src/runtime/storage.h"

namespace reproboost {

struct DatasetInputs {
  std::shared_ptr<const BatchSource> features;
  double missing = std::numeric_limits<double>::quiet_NaN();
  Schema schema;  // The number of columns is filled in. Dictionaries may be in any order.
  RowInputs rows;
  Storage storage = {};
  std::optional<BatchShape> shape = {};                // If it is known, which saves a pass.
  std::shared_ptr<const WideSample> wide_sample = {};  // Likewise.
};

// Whether rows of weight zero read as missing, as training needs, or as they are.
enum class WeightlessRows { kHide, kShow };

// A checked table. It borrows the features from their source, and copies all else.
class Dataset : public RowData {
 public:
  Dataset(DatasetInputs inputs, const Context& context);
  // For Join: the same rows, as a share of a table with these columns and fields.
  Dataset(const Dataset& share, Schema whole, const RowFields& fields,
          std::vector<float> feature_weights, std::shared_ptr<Workers> workers);

  // The same rows, with these in place of any that it has of the same kinds.
  Dataset With(const ExtraInputs& inputs) const;

  size_t columns() const { return schema_.columns; }
  const Schema& schema() const { return schema_; }  // Its dictionaries are sorted.
  // With its dictionaries as they were given, if every worker was given the same.
  Schema SchemaAsListed() const;
  const Census& census() const { return census_; }  // Of this worker's rows.
  std::span<const float> feature_weights() const { return feature_weights_; }  // Or empty.
  const Storage& storage() const { return storage_; }
  bool is_columnar() const { return features_->is_columnar(); }
  // Whether storing only the values present beats storing every cell. Changes no result.
  bool is_sparse() const {
    return on_device() == nullptr && census_.entries < rows() * columns() / 4;
  }
  const DeviceMatrix* on_device() const { return features_->on_device(); }

  ReadRules Rules(WeightlessRows weightless = WeightlessRows::kHide) const;
  void ForEachBatch(const std::function<void(const BatchReader&)>& visit,
                    WeightlessRows weightless = WeightlessRows::kHide) const;
  // Of this worker's rows.
  void Survey(ResidualSurvey& survey, const Context& context) const;

 private:
  Dataset(BatchShape shape, DatasetInputs& inputs, const Context& context);
  void SortDictionaries();
  void RequireMissingIsNoCode() const;
  Census CountOnHost(const Context& context) const;

  std::shared_ptr<const BatchSource> features_;
  std::shared_ptr<const WideSample> wide_sample_;
  float missing_;
  Schema schema_;
  std::vector<std::vector<float>> recodings_;
  Census census_;
  Storage storage_;
  std::vector<float> feature_weights_;
};

// For a pass over the features that contradicts the census.
[[noreturn]] void RejectChangedFeatures();

}  // namespace reproboost
