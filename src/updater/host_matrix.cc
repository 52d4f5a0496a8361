#include "src/updater/host_matrix.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstring>
#include <utility>

#include "src/runtime/error.h"
#include "src/updater/loader.h"

namespace reproboost::updater {
namespace {

using xgboost::Entry;

template <typename Field>
ArrayView FieldOf(const Entry* first, Field Entry::* field, size_t count, size_t step) {
  return {count == 0 ? nullptr : &(first->*field), count,
          static_cast<ptrdiff_t>(step * sizeof(Entry)), ElementTypeOf<Field>()};
}

class Pages final : public BatchSource {
 public:
  explicit Pages(xgboost::DMatrix& matrix) : matrix_(matrix), is_dense_(matrix.IsDense()) {
    // Columns can be read at a stride, which is faster, only if every row lists them in order.
    const size_t width = matrix.Info().num_col_;
    for (const xgboost::SparsePage& page : matrix.GetBatches<xgboost::SparsePage>()) {
      const std::vector<Entry>& entries = page.data.ConstHostVector();
      for (size_t first = 0; is_dense_ && first < entries.size(); first += width) {
        for (size_t column = 0; column < width; ++column)
          is_dense_ &= entries[first + column].index == column;
      }
    }
  }

  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    const size_t width = matrix_.Info().num_col_;
    for (const xgboost::SparsePage& page : matrix_.GetBatches<xgboost::SparsePage>()) {
      const std::vector<Entry>& entries = page.data.ConstHostVector();
      if (!is_dense_) {
        visit(CsrBatch{width, ArrayView::Of(page.offset.ConstHostVector()),
                       FieldOf(entries.data(), &Entry::index, entries.size(), 1),
                       FieldOf(entries.data(), &Entry::fvalue, entries.size(), 1)});
        continue;
      }
      DenseBatch batch{page.Size(), {}};
      for (size_t column = 0; column < width; ++column) {
        batch.columns.push_back(
            FieldOf(entries.data() + column, &Entry::fvalue, batch.rows, width));
      }
      visit(batch);
    }
  }

 private:
  xgboost::DMatrix& matrix_;
  bool is_dense_;
};

void RequireRawValues(const xgboost::DMatrix& matrix) {
  if (!matrix.PageExists<xgboost::SparsePage>()) {
    Fail(ErrorKind::kUnsupported,
         "the updater needs a DMatrix: a QuantileDMatrix, which XGBoost's own estimators make, "
         "keeps only approximate bins. ",
         kUseTrainInstead);
  }
}

std::vector<ArrayView> ColumnsOf(const xgboost::linalg::Matrix<float>& matrix) {
  const auto view = matrix.HostView();
  std::vector<ArrayView> columns;
  for (size_t column = 0; view.Size() != 0 && column < view.Shape(1); ++column) {
    columns.push_back(
        {&view(0, column), view.Shape(0), static_cast<ptrdiff_t>(view.Stride(0) * sizeof(float))});
  }
  return columns;
}

// In ranking, a weight belongs to a group.
std::vector<float> RowWeights(const xgboost::MetaInfo& info) {
  const std::vector<float>& given = info.weights_.ConstHostVector();
  if (given.size() + 1 != info.group_ptr_.size()) return given;
  std::vector<float> weights;
  for (size_t group = 0; group < given.size(); ++group)
    weights.resize(info.group_ptr_[group + 1], given[group]);
  return weights;
}

std::array<const std::vector<float>*, 6> RowDataOf(const xgboost::MetaInfo& info) {
  return {&info.labels.Data()->ConstHostVector(),       &info.weights_.ConstHostVector(),
          &info.base_margin_.Data()->ConstHostVector(), &info.labels_lower_bound_.ConstHostVector(),
          &info.labels_upper_bound_.ConstHostVector(),  &info.feature_weights.ConstHostVector()};
}

}  // namespace

Dataset DatasetOf(xgboost::DMatrix& matrix, const Context& context) {
  RequireRawValues(matrix);
  const xgboost::MetaInfo& info = matrix.Info();
  DatasetInputs inputs;
  inputs.features = std::make_shared<Pages>(matrix);
  inputs.schema.names = info.feature_names;
  for (const xgboost::FeatureType type : info.feature_types.ConstHostVector()) {
    inputs.schema.types.emplace_back(type == xgboost::FeatureType::kCategorical ? "c" : "q");
  }
  const std::vector<float> weights = RowWeights(info);
  if (!weights.empty()) inputs.rows.weights = ArrayView::Of(weights);

  // The rest only tells rows apart when they are sampled.
  inputs.rows.labels = ColumnsOf(info.labels);
  inputs.rows.base_margins = ColumnsOf(info.base_margin_);
  std::array bounds = {info.labels_lower_bound_.ConstHostVector(),
                       info.labels_upper_bound_.ConstHostVector()};
  for (std::vector<float>& side : bounds) {
    for (float& bound : side) bound = std::clamp(bound, -FLT_MAX, FLT_MAX);
    if (!side.empty()) inputs.rows.labels.push_back(ArrayView::Of(side));
  }
  const Dataset dataset(std::move(inputs), context);
  const std::vector<float>& of_columns = info.feature_weights.ConstHostVector();
  return of_columns.empty() ? dataset
                            : dataset.With({.feature_weights = ArrayView::Of(of_columns)});
}

// Each matrix owns one container of categories, if only an empty one, and shares out pointers to
// it.
MatrixState::MatrixState(const xgboost::DMatrix& matrix)
    : token_(matrix.CatsShared()),
      groups_(matrix.Info().group_ptr_),
      names_(matrix.Info().feature_names),
      types_(matrix.Info().feature_type_names) {
  for (const std::vector<float>* values : RowDataOf(matrix.Info())) row_data_.push_back(*values);
}

bool MatrixState::Describes(const xgboost::DMatrix& matrix) const {
  const xgboost::MetaInfo& info = matrix.Info();
  const auto is_same = [](const std::vector<float>& kept, const std::vector<float>* now) {
    return kept.size() == now->size() &&
           (kept.empty() ||
            std::memcmp(kept.data(), now->data(), kept.size() * sizeof(float)) == 0);
  };
  return token_.lock() == matrix.CatsShared() && groups_ == info.group_ptr_ &&
         names_ == info.feature_names && types_ == info.feature_type_names &&
         std::ranges::equal(row_data_, RowDataOf(info), is_same);
}

}  // namespace reproboost::updater
