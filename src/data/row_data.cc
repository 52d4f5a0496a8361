#include "src/data/row_data.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/numeric/exact_sum.h"
#include "src/numeric/fixed_point.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

void RequireOnePerRow(const ArrayView& array, std::string_view name, size_t rows) {
  if (array.size != rows) {
    Reject(name, " has ", array.size, " values, but the data has ", rows, " rows");
  }
}

std::vector<float> ReadFinite(std::span<const ArrayView> arrays, std::string_view name,
                              size_t rows) {
  for (const ArrayView& array : arrays) RequireOnePerRow(array, name, rows);
  std::vector<float> values(arrays.size() * rows);
  for (size_t i = 0; i < arrays.size(); ++i) {
    arrays[i].CopyTo(0, std::span(values).subspan(i * rows, rows));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) {
      Reject("row ", i % rows, ": ", name,
             IsNan(values[i]) ? " is NaN" : " is infinite, or too large for float32",
             "; correct it or drop the row");
    }
    values[i] += 0.0F;  // -0 becomes +0.
  }
  return values;
}

}  // namespace

size_t CheckedRowCount(size_t rows) {
  if (rows > kMaxRows) Reject("the data has ", rows, " rows; the limit is ", kMaxRows);
  return rows;
}

ArrayView RequireIntegerIds(const ArrayView& ids) {
  if (!ids.IsInteger()) Reject("row_id must hold integers, and none may be missing");
  return ids;
}

RowData::RowData(size_t rows, const RowInputs& inputs, std::shared_ptr<Workers> workers)
    : workers_(std::move(workers)),
      fields_(inputs.fields()),
      rows_(rows),
      total_rows_(CheckedRowCount(workers_->Sum(rows))),
      weighted_rows_(rows),
      total_weighted_rows_(total_rows_),
      total_weight_(static_cast<double>(total_rows_)),
      labels_(ReadFinite(inputs.labels, "label", rows)),
      base_margins_(ReadFinite(inputs.base_margins, "base_margin", rows)) {
  if (inputs.weights) ReadWeights(*inputs.weights);
  if (inputs.ids) ReadIds(*inputs.ids);
}

void RowData::RequireRows() const {
  if (total_rows_ == 0) Reject("the data has no rows");
  if (total_weighted_rows_ == 0) {
    Reject("all weights are zero; at least one row needs a positive weight");
  }
}

RowInputs RowData::AsInputs(const RowFields& fields) const {
  RowInputs inputs;
  for (size_t i = 0; i < fields.labels; ++i) inputs.labels.push_back(ArrayView::Of(Labels(i)));
  for (size_t i = 0; i < fields.base_margins; ++i) {
    inputs.base_margins.push_back(ArrayView::Of(BaseMargins(i)));
  }
  if (fields.weights != 0) inputs.weights = ArrayView::Of(weights_);
  if (fields.ids != 0) inputs.ids = ArrayView::Of(ids_);
  return inputs;
}

void RowData::ReadWeights(const ArrayView& weights) {
  weights_ = ReadFinite(std::span(&weights, 1), "weight", rows_);
  const auto negative = std::ranges::find_if(weights_, [](float weight) { return weight < 0; });
  if (negative != weights_.end()) {
    Reject("row ", negative - weights_.begin(), ": weight ", *negative,
           " is negative; weights must be zero or more");
  }
  weighted_rows_ = rows_ - std::ranges::count(weights_, 0.0F);
  total_weighted_rows_ = workers_->Sum(weighted_rows_);

  const float heaviest = weights_.empty() ? 0 : std::ranges::max(weights_);
  const int unit_exponent = static_cast<int>(workers_->Max(FrexpExponent(heaviest))) - kLimbBits;
  ExactSum total;
  weight_units_.reserve(rows_);
  for (const float weight : weights_) {
    total.Add(weight);
    weight_units_.push_back(static_cast<uint32_t>(RoundKeepingPositive(weight, unit_exponent)));
  }
  total_weight_ = JointSum(*workers_, total).Round();
}

void RowData::ReadIds(const ArrayView& ids) {
  RequireOnePerRow(ids, "row_id", rows_);
  ids_.resize(rows_);
  RequireIntegerIds(ids).CopyTo(0, std::span(ids_));

  std::vector<std::pair<uint64_t, size_t>> sorted;
  sorted.reserve(weighted_rows_);
  for (size_t row = 0; row < rows_; ++row) {
    if (Weight(row) > 0) sorted.emplace_back(ids_[row], row);
  }
  std::ranges::sort(sorted);
  const auto twin = std::ranges::adjacent_find(sorted, {}, &std::pair<uint64_t, size_t>::first);
  if (twin != sorted.end()) {
    Reject("rows ", twin[0].second, " and ", twin[1].second,
           " have the same row_id; each must be unique");
  }
  if (workers_->is_alone()) return;

  std::vector<uint64_t> own(sorted.size());
  std::ranges::transform(sorted, own.begin(), &std::pair<uint64_t, size_t>::first);
  workers_->VisitOthers<uint64_t>(own, [&](size_t other, std::span<const uint64_t> theirs) {
    for (const uint64_t id : theirs) {
      if (!std::ranges::binary_search(own, id)) continue;
      Reject("workers ", workers_->rank(), " and ", other, " both have the row_id ",
             static_cast<int64_t>(id), "; each must be unique");
    }
  });
}

}  // namespace reproboost
