#include "src/data/dataset.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "src/numeric/fixed_point.h"
#include "src/numeric/float_bits.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

constexpr size_t kTileRows = 1024;
constexpr size_t kTileColumns = 32;

BatchShape ShapeOfAll(const BatchSource& source) {
  BatchShape whole;
  bool first = true;
  source.ForEach([&](const Batch& batch) {
    const BatchShape shape = ShapeOf(batch);
    if (!std::exchange(first, false) && shape.columns != whole.columns) {
      Reject("the batch at row ", whole.rows, " has ", shape.columns,
             " columns, but the first has ", whole.columns);
    }
    whole = {whole.rows + shape.rows, shape.columns};
  });
  if (whole.rows == 0) Reject("the data has no rows");
  if (whole.columns == 0) Reject("the data has no columns");
  if (whole.rows > kMaxRows) Reject("the data has ", whole.rows, " rows; the limit is ", kMaxRows);
  if (whole.columns > kMaxColumns) {
    Reject("the data has ", whole.columns, " columns; the limit is ", kMaxColumns);
  }
  return whole;
}

std::vector<float> ReadPerRow(const ArrayView& array, std::string_view name, size_t rows) {
  if (array.size != rows) {
    Reject(name, " has ", array.size, " values, but the data has ", rows, " rows");
  }
  std::vector<float> values(rows);
  array.CopyTo(0, std::span(values));
  for (size_t row = 0; row < rows; ++row) {
    if (!std::isfinite(values[row])) {
      Reject("row ", row, ": ", name,
             IsNan(values[row]) ? " is NaN" : " is infinite, or too large for float32",
             "; correct it or drop the row");
    }
    values[row] += 0.0F;  // -0 becomes +0.
  }
  return values;
}

void CountDense(const BatchReader& reader, Range rows, std::vector<float>& tile, Census& census) {
  std::array<uint32_t, kTileRows> row_entries{};
  tile.resize(kTileRows * kTileColumns);
  const Range all{0, reader.columns()};
  for (size_t index = 0; index < all.ChunkCount(kTileColumns); ++index) {
    const Range columns = all.Chunk(kTileColumns, index);
    reader.ReadDense(rows, columns, tile.data(), rows.size());
    for (size_t column = 0; column < columns.size(); ++column) {
      uint32_t entries = 0;
      for (size_t row = 0; row < rows.size(); ++row) {
        const uint32_t present = IsNan(tile[column * rows.size() + row]) ? 0 : 1;
        entries += present;
        row_entries[row] += present;
      }
      census.column_entries[columns.begin + column] += entries;
    }
  }
  census.longest_row = std::max<size_t>(census.longest_row, std::ranges::max(row_entries));
}

void CountSparse(const BatchReader& reader, Range rows, SparseTile& tile, Census& census) {
  reader.ReadSparse(rows, {0, reader.columns()}, tile);
  for (const uint32_t column : tile.columns) ++census.column_entries[column];
  for (size_t row = 0; row < rows.size(); ++row) {
    census.longest_row = std::max(census.longest_row, tile.offsets[row + 1] - tile.offsets[row]);
  }
}

}  // namespace

Dataset::Dataset(DatasetInputs inputs, const Context& context)
    : features_(std::move(inputs.features)),
      shape_(ShapeOfAll(*features_)),
      missing_(static_cast<float>(inputs.missing)),
      feature_names_(std::move(inputs.feature_names)),
      feature_types_(std::move(inputs.feature_types)) {
  census_.rows = rows();
  CheckFeatureInfo();
  if (inputs.labels) labels_ = ReadPerRow(*inputs.labels, "label", rows());
  if (inputs.weights) ReadWeights(*inputs.weights);
  CountEntries(context);
}

void Dataset::ForEachBatch(const std::function<void(const BatchReader&)>& visit) const {
  const ReadRules rules{missing_, census_.rows < rows() ? weights() : std::span<const float>(),
                        feature_names_};
  size_t next_row = 0;
  features_->ForEach([&](const Batch& batch) {
    const BatchReader reader(batch, next_row, rules);
    next_row = reader.rows().end;
    if (next_row > rows() || reader.columns() != columns()) RejectChangedFeatures();
    visit(reader);
  });
  if (next_row != rows()) RejectChangedFeatures();
}

void Dataset::CheckFeatureInfo() const {
  for (const auto& [name, list] :
       {std::pair{"feature_names", &feature_names_}, std::pair{"feature_types", &feature_types_}}) {
    if (!list->empty() && list->size() != columns()) {
      Reject(name, " has ", list->size(), " entries, but the data has ", columns(), " columns");
    }
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : feature_names_) {
    if (!seen.insert(name).second) Reject("feature name '", name, "' is used twice; rename one");
    if (name.find_first_of("[]<") != std::string::npos) {
      Reject("feature name '", name, "' has a [, ] or <, which XGBoost refuses; rename it");
    }
  }
  for (size_t column = 0; column < feature_types_.size(); ++column) {
    const std::string& type = feature_types_[column];
    if (type == "c") {
      Fail(ErrorKind::kUnsupported, DescribeColumn(feature_names_, column),
           " is categorical, which is not supported; encode it as numbers");
    }
    if (type != "float" && type != "int" && type != "q" && type != "i") {
      Reject(DescribeColumn(feature_names_, column), " has the unknown feature type '", type,
             "'; use float, int, q or i");
    }
  }
}

void Dataset::ReadWeights(const ArrayView& weights) {
  weights_ = ReadPerRow(weights, "weight", rows());
  const auto negative = std::ranges::find_if(weights_, [](float weight) { return weight < 0; });
  if (negative != weights_.end()) {
    Reject("row ", negative - weights_.begin(), ": weight ", *negative,
           " is negative; weights must be zero or more");
  }
  census_.rows = rows() - std::ranges::count(weights_, 0.0F);
  if (census_.rows == 0) Reject("all weights are zero; at least one row needs a positive weight");

  const int unit_exponent = FrexpExponent(std::ranges::max(weights_)) - kLimbBits;
  weight_units_.reserve(rows());
  for (const float weight : weights_) {
    weight_units_.push_back(static_cast<uint32_t>(RoundKeepingPositive(weight, unit_exponent)));
  }
}

void Dataset::CountEntries(const Context& context) {
  struct Counter {
    Census census;
    std::vector<float> dense;
    SparseTile sparse;
  };
  std::vector<Counter> counters(context.threads());
  ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kTileRows, [&](Range tile_rows, size_t worker) {
      Counter& counter = counters[worker];
      counter.census.column_entries.resize(columns());
      if (reader.is_dense()) {
        CountDense(reader, tile_rows, counter.dense, counter.census);
      } else {
        CountSparse(reader, tile_rows, counter.sparse, counter.census);
      }
    });
  });

  census_.column_entries.resize(columns());
  for (const Counter& counter : counters) {
    const Census& part = counter.census;
    census_.longest_row = std::max(census_.longest_row, part.longest_row);
    for (size_t column = 0; column < part.column_entries.size(); ++column) {
      census_.column_entries[column] += part.column_entries[column];
      census_.entries += part.column_entries[column];
    }
  }
}

void RejectChangedFeatures() {
  Reject("the data has changed since its Dataset was made; make a new Dataset");
}

}  // namespace reproboost
