#include "src/data/dataset.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "src/data/canonical.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

constexpr size_t kTileRows = 1024;
constexpr size_t kTileColumns = 32;

BatchShape ShapeOfAll(const BatchSource& source) {
  if (const DeviceMatrix* matrix = source.on_device()) return {matrix->rows, matrix->columns};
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
  return whole;
}

BatchShape Checked(BatchShape whole) {
  if (whole.rows == 0) Reject("the data has no rows");
  if (whole.columns == 0) Reject("the data has no columns");
  if (whole.rows > kMaxRows) Reject("the data has ", whole.rows, " rows; the limit is ", kMaxRows);
  if (whole.columns > kMaxColumns) {
    Reject("the data has ", whole.columns, " columns; the limit is ", kMaxColumns);
  }
  return whole;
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
    : Dataset(Checked(ShapeOfAll(*inputs.features)), inputs, context) {}

Dataset::Dataset(BatchShape shape, DatasetInputs& inputs, const Context& context)
    : RowData(shape.rows, inputs.rows),
      features_(std::move(inputs.features)),
      missing_(static_cast<float>(inputs.missing)),
      schema_(std::move(inputs.schema)) {
  schema_.columns = shape.columns;
  schema_.Check();
  SortDictionaries();
  std::optional<Census> counted = features_->CountInPlace(Rules());
  census_ = counted ? *std::move(counted) : CountOnHost(context);
  census_.rows = weighted_rows();
  census_.entries = std::reduce(census_.column_entries.begin(), census_.column_entries.end());
}

ReadRules Dataset::Rules(WeightlessRows weightless) const {
  const bool hides = weightless == WeightlessRows::kHide && weighted_rows() < rows();
  return {missing_, hides ? weights() : std::span<const float>(), &schema_, recodings_};
}

void Dataset::ForEachBatch(const std::function<void(const BatchReader&)>& visit,
                           WeightlessRows weightless) const {
  size_t next_row = 0;
  features_->ForEach([&](const Batch& batch) {
    const BatchReader reader(batch, next_row, Rules(weightless));
    next_row = reader.rows().end;
    if (next_row > rows() || reader.columns() != columns()) RejectChangedFeatures();
    visit(reader);
  });
  if (next_row != rows()) RejectChangedFeatures();
}

void Dataset::SortDictionaries() {
  for (size_t column = 0; column < schema_.dictionaries.size(); ++column) {
    Dictionary& dictionary = schema_.dictionaries[column];
    // XGBoost would predict as if whichever category has that code in a frame were missing.
    if (!IsNan(missing_) && IsCodeOrMissing(missing_, dictionary.values.size())) {
      Reject("missing=", missing_, " is also the code of a category in ", schema_.Describe(column),
             "; replace that value with NaN in the numeric columns instead");
    }
    const std::vector<Category> as_given = dictionary.values;
    std::ranges::sort(dictionary.values);
    std::vector<float>& recoding = recodings_.emplace_back();
    for (const auto& code : FindCodes(as_given, dictionary.values)) {
      recoding.push_back(static_cast<float>(code.value_or(0)));
    }
  }
}

Census Dataset::CountOnHost(const Context& context) const {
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

  Census census;
  census.column_entries.resize(columns());
  for (const Counter& counter : counters) {
    const Census& part = counter.census;
    census.longest_row = std::max(census.longest_row, part.longest_row);
    for (size_t column = 0; column < part.column_entries.size(); ++column) {
      census.column_entries[column] += part.column_entries[column];
    }
  }
  return census;
}

SparseTile ReadAllEntries(const Dataset& dataset, const Context& context) {
  SparseTile all{{0}, {}, {}};
  all.columns.reserve(dataset.census().entries);
  all.values.reserve(dataset.census().entries);
  SparseTile tile;
  dataset.ForEachBatch(
      [&](const BatchReader& reader) {
        for (size_t index = 0; index < reader.rows().ChunkCount(kTileRows); ++index) {
          context.Poll();
          reader.ReadSparse(reader.rows().Chunk(kTileRows, index), {0, dataset.columns()}, tile);
          for (const size_t end : std::span(tile.offsets).subspan(1)) {
            all.offsets.push_back(all.values.size() + end);
          }
          all.columns.insert(all.columns.end(), tile.columns.begin(), tile.columns.end());
          all.values.insert(all.values.end(), tile.values.begin(), tile.values.end());
        }
      },
      WeightlessRows::kShow);
  return all;
}

void RejectChangedFeatures() {
  Reject("the data has changed since its Dataset was made; make a new Dataset");
}

}  // namespace reproboost
