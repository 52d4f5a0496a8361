#include "src/data/dataset.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "src/data/canonical.h"
#include "src/numeric/hash.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

BatchShape ShapeOfAll(const BatchSource& source) {
  if (const DeviceMatrix* matrix = source.on_device()) {
    return WithinLimits({matrix->rows, matrix->columns.size()});
  }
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

void CountDense(const BatchReader& reader, Range rows, Census& census) {
  std::array<uint32_t, kPassRows> row_entries{};
  reader.VisitDense(rows, [&](size_t column, size_t first_row, std::span<const float> values) {
    uint32_t entries = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      const uint32_t present = IsNan(values[i]) ? 0 : 1;
      entries += present;
      row_entries[first_row - rows.begin + i] += present;
    }
    census.column_entries[column] += entries;
  });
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
    : Dataset(inputs.shape ? *inputs.shape : ShapeOfAll(*inputs.features), inputs, context) {}

Dataset::Dataset(BatchShape shape, DatasetInputs& inputs, const Context& context)
    : RowData(shape.rows, inputs.rows, Workers::Alone()),
      features_(std::move(inputs.features)),
      wide_sample_(std::move(inputs.wide_sample)),
      missing_(static_cast<float>(inputs.missing)),
      schema_(std::move(inputs.schema)),
      storage_(std::move(inputs.storage)) {
  schema_.columns = shape.columns;
  schema_.Check();
  RequireMissingIsNoCode();
  SortDictionaries();
  if (rows() == 0) features_ = std::make_shared<ResidentBatches>(std::vector<Batch>());
  std::optional<Census> counted = features_->CountInPlace(Rules(WeightlessRows::kShow), *this);
  census_ = counted ? *std::move(counted) : CountOnHost(context);
  census_.entries = std::reduce(census_.column_entries.begin(), census_.column_entries.end());
}

Dataset::Dataset(const Dataset& share, Schema whole, const RowFields& fields,
                 std::vector<float> feature_weights, std::shared_ptr<Workers> workers)
    : RowData(share.rows(), share.AsInputs(fields), std::move(workers)),
      features_(share.features_),
      wide_sample_(share.wide_sample_),
      missing_(share.missing_),
      schema_(std::move(whole)),
      census_(share.census_),
      storage_(share.storage_),
      feature_weights_(std::move(feature_weights)) {
  TakeExtras(share, fields);
  census_.column_entries.resize(columns());
  RequireMissingIsNoCode();
  for (Dictionary& dictionary : schema_.dictionaries) std::ranges::sort(dictionary.values);
  if (rows() == 0) return;

  recodings_ = share.recodings_;
  for (size_t column = 0; column < schema_.dictionaries.size(); ++column) {
    const std::vector<Category>& all = schema_.dictionaries[column].values;
    const std::vector<Category>& own = share.schema_.DictionaryOf(column).values;
    if (own.empty() && !all.empty() && census_.column_entries[column] > 0) {
      Reject(schema_.Describe(column), " has codes without the list of categories that other ",
             "workers give");
    }
    if (own.empty()) continue;
    const auto places = FindCodes(own, all);
    for (float& code : recodings_[column]) {
      code = static_cast<float>(places[static_cast<size_t>(code)].value_or(0));
    }
  }
}

Dataset Dataset::With(const ExtraInputs& inputs) const {
  if (!workers().is_alone()) Reject("add fields to a share before it is joined with the others");
  Dataset extended = *this;
  extended.AddExtras(inputs);
  if (inputs.feature_weights && rows() > 0) {
    extended.feature_weights_ = ReadFeatureWeights(*inputs.feature_weights, columns());
  }
  return extended;
}

Schema Dataset::SchemaAsListed() const {
  Schema listed = schema_;
  for (size_t column = 0; column < listed.dictionaries.size(); ++column) {
    const std::vector<Category>& sorted = schema_.dictionaries[column].values;
    // A worker that lacks some of them has no order for the whole list.
    const bool is_whole = column < recodings_.size() && recodings_[column].size() == sorted.size();
    uint64_t hash = Mix(0);
    for (size_t i = 0; is_whole && i < sorted.size(); ++i) {
      const auto code = static_cast<size_t>(recodings_[column][i]);
      listed.dictionaries[column].values[i] = sorted[code];
      hash = Extend(hash, code);
    }
    if (sorted.empty()) continue;
    const auto order = static_cast<int64_t>(hash);
    const int64_t highest = workers().Max(order);
    if (workers().Min(order) != highest) listed.dictionaries[column].values = sorted;
  }
  return listed;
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

void Dataset::Survey(ResidualSurvey& survey, const Context& context) const {
  if (wide_sample_) return wide_sample_->AddTo(survey);
  if (!features_->SurveyInPlace(Rules(WeightlessRows::kShow), *this, survey))
    SurveyBatches(*features_, Rules(), context, survey);
}

// XGBoost would predict as if whichever category has that code in a frame were missing.
void Dataset::RequireMissingIsNoCode() const {
  for (size_t column = 0; column < schema_.dictionaries.size(); ++column) {
    if (!IsNan(missing_) && IsCodeOrMissing(missing_, schema_.dictionaries[column].values.size())) {
      Reject("missing=", missing_, " is also the code of a category in ", schema_.Describe(column),
             "; replace that value with NaN in the numeric columns instead");
    }
  }
}

void Dataset::SortDictionaries() {
  for (Dictionary& dictionary : schema_.dictionaries) {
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
    SparseTile sparse;
  };
  std::vector<Counter> counters(context.threads());
  ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range tile_rows, size_t thread) {
      Counter& counter = counters[thread];
      counter.census.column_entries.resize(columns());
      if (reader.is_dense()) {
        CountDense(reader, tile_rows, counter.census);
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

void RejectChangedFeatures() {
  Reject("the data has changed since its Dataset was made; make a new Dataset");
}

}  // namespace reproboost
