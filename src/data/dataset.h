#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "src/data/batch.h"
#include "src/data/batch_reader.h"
#include "src/data/row_data.h"
#include "src/data/schema.h"
#include "src/runtime/context.h"

namespace reproboost {

using RowIndex = uint32_t;
inline constexpr size_t kMaxRows = std::numeric_limits<RowIndex>::max();
// XGBoost's model format keeps a feature index in 31 bits.
inline constexpr size_t kMaxColumns = std::numeric_limits<int32_t>::max();

struct DatasetInputs {
  std::shared_ptr<const BatchSource> features;
  double missing = std::numeric_limits<double>::quiet_NaN();
  Schema schema;  // The number of columns is filled in. Dictionaries may be in any order.
  RowInputs rows;
};

// Whether rows of weight zero read as missing, as training needs, or as they are.
enum class WeightlessRows { kHide, kShow };

// A checked table. It borrows the features from their source, and copies all else.
class Dataset : public RowData {
 public:
  Dataset(DatasetInputs inputs, const Context& context);

  size_t columns() const { return schema_.columns; }
  const Schema& schema() const { return schema_; }  // Its dictionaries are sorted.
  const Census& census() const { return census_; }
  // Whether storing only the values present beats storing every cell. Changes no result.
  bool is_sparse() const {
    return on_device() == nullptr && census_.entries < rows() * columns() / 4;
  }
  const DeviceMatrix* on_device() const { return features_->on_device(); }

  ReadRules Rules(WeightlessRows weightless = WeightlessRows::kHide) const;
  void ForEachBatch(const std::function<void(const BatchReader&)>& visit,
                    WeightlessRows weightless = WeightlessRows::kHide) const;

 private:
  Dataset(BatchShape shape, DatasetInputs& inputs, const Context& context);
  void SortDictionaries();
  Census CountOnHost(const Context& context) const;

  std::shared_ptr<const BatchSource> features_;
  float missing_;
  Schema schema_;
  std::vector<std::vector<float>> recodings_;
  Census census_;
};

// A copy of every value that is present, also in rows of weight zero.
SparseTile ReadAllEntries(const Dataset& dataset, const Context& context);

// For a pass over the features that contradicts the census.
[[noreturn]] void RejectChangedFeatures();

}  // namespace reproboost
