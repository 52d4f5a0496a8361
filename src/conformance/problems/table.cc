#include "src/conformance/problems/table.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <map>
#include "src/conformance/problems/random.h"

namespace reproboost {
namespace {

using Visit = std::function<void(const Batch&)>;

class PackedBatches final : public BatchSource {
 public:
  PackedBatches(const Table& table, Packing packing) : columns_(table.columns), packing_(packing) {}

  void ForEach(const Visit& visit) const override {
    const Range all{0, columns_.front().size()};
    const size_t batch_rows = std::clamp<size_t>(all.size(), 1, packing_.batch_rows);
    for (size_t index = 0; index < all.ChunkCount(batch_rows); ++index) {
      const Range rows = all.Chunk(batch_rows, index);
      if (packing_.container == Container::kColumns) VisitColumns(rows, visit);
      if (packing_.container == Container::kRowMajorFloat64) VisitRowMajor(rows, visit);
      if (packing_.container == Container::kCsr) VisitCsr(rows, visit);
    }
  }

 private:
  void VisitColumns(Range rows, const Visit& visit) const {
    DenseBatch batch{rows.size(), {}};
    for (const std::vector<float>& column : columns_) {
      batch.columns.push_back(ArrayView::Of(std::span(column).subspan(rows.begin, rows.size())));
    }
    visit(batch);
  }

  void VisitRowMajor(Range rows, const Visit& visit) const {
    std::vector<double> cells;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      for (const std::vector<float>& column : columns_) cells.push_back(column[row]);
    }
    DenseBatch batch{rows.size(), {}};
    const auto stride = static_cast<ptrdiff_t>(columns_.size() * sizeof(double));
    for (size_t column = 0; column < columns_.size(); ++column) {
      batch.columns.push_back({&cells[column], rows.size(), stride, ElementType::kFloat64});
    }
    visit(batch);
  }

  // Every other row lists its columns backwards, as CSR allows.
  void VisitCsr(Range rows, const Visit& visit) const {
    std::vector<int64_t> offsets = {0};
    std::vector<int32_t> indices;
    std::vector<float> values;
    for (size_t row = rows.begin; row < rows.end; ++row) {
      for (size_t i = 0; i < columns_.size(); ++i) {
        const size_t column = row % 2 == 0 ? i : columns_.size() - 1 - i;
        if (std::isnan(columns_[column][row])) continue;
        indices.push_back(static_cast<int32_t>(column));
        values.push_back(columns_[column][row]);
      }
      offsets.push_back(static_cast<int64_t>(values.size()));
    }
    visit(CsrBatch{columns_.size(), ArrayView::Of(offsets), ArrayView::Of(indices),
                   ArrayView::Of(values)});
  }

  std::vector<std::vector<float>> columns_;
  Packing packing_;
};

}  // namespace

std::vector<std::string> Table::FeatureTypes() const {
  std::vector<std::string> types(categorical_columns, "c");
  types.resize(columns.size(), "q");
  return types;
}

Table Reordered(const Table& table, std::span<const size_t> order) {
  const auto reordered = [&](const std::vector<float>& values) {
    std::vector<float> result;
    for (size_t i = 0; i < order.size() && !values.empty(); ++i) result.push_back(values[order[i]]);
    return result;
  };
  Table result{{},
               reordered(table.labels),
               reordered(table.weights),
               table.categorical_columns,
               reordered(table.qid),
               reordered(table.lower_bounds),
               reordered(table.upper_bounds),
               table.feature_weights};
  for (const std::vector<float>& column : table.columns)
    result.columns.push_back(reordered(column));
  return result;
}

std::vector<size_t> RandomOrder(size_t rows, uint64_t seed) {
  std::vector<size_t> order(rows);
  std::iota(order.begin(), order.end(), size_t{0});
  Random(seed).Shuffle(order);
  return order;
}

std::vector<size_t> WithQueriesInOrder(const Table& table, std::vector<size_t> order) {
  std::multimap<float, size_t> rows;
  for (size_t row = 0; row < table.qid.size(); ++row) rows.emplace(table.qid[row], row);
  for (size_t i = 0; i < table.qid.size(); ++i)
    order[i] = rows.extract(rows.lower_bound(table.qid[order[i]])).mapped();
  return order;
}

std::shared_ptr<const BatchSource> PackedFeatures(const Table& table, Packing packing) {
  return std::make_shared<PackedBatches>(table, packing);
}

Dataset MakeDataset(const Table& table, const Context& context, Packing packing) {
  DatasetInputs inputs;
  inputs.features = PackedFeatures(table, packing);
  if (!table.labels.empty()) inputs.rows.labels = {ArrayView::Of(table.labels)};
  if (!table.weights.empty()) inputs.rows.weights = ArrayView::Of(table.weights);
  inputs.schema.types = table.FeatureTypes();
  if (table.rows() == 0) inputs.shape = {0, table.columns.size()};
  const auto view = [](const std::vector<float>& values) {
    return values.empty() ? std::nullopt : std::optional(ArrayView::Of(values));
  };
  return Dataset(std::move(inputs), context)
      .With({view(table.qid),
             {},
             view(table.lower_bounds),
             view(table.upper_bounds),
             view(table.feature_weights)});
}

}  // namespace reproboost
