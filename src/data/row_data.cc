#include "src/data/row_data.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "src/collective/joint_sums.h"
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
  std::vector<float> values(arrays.size() * rows);
  for (size_t i = 0; i < arrays.size(); ++i) {
    arrays[i].CopyTo(0, std::span(values).subspan(i * rows, rows));
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) {
      Reject("row ", i % rows, ": ", name,
             IsNan(values[i]) ? " is NaN" : " is infinite, or too large for float32",
             "; correct or drop each row that contains NaN, infinity or a value too large");
    }
    values[i] += 0.0F;  // -0 becomes +0.
  }
  return values;
}

RowInputs ViewsOf(const RowValues& values, const RowFields& fields, size_t rows) {
  const auto columns_of = [&](std::span<const float> all, size_t count) {
    std::vector<ArrayView> columns;
    for (size_t i = 0; i < count; ++i)
      columns.push_back(ArrayView::Of(all.subspan(i * rows, rows)));
    return columns;
  };
  RowInputs inputs;
  inputs.labels = columns_of(values.labels, fields.labels);
  inputs.base_margins = columns_of(values.base_margins, fields.base_margins);
  if (fields.weights != 0) inputs.weights = ArrayView::Of(values.weights);
  if (fields.ids != 0) inputs.ids = ArrayView::Of(values.ids);
  return inputs;
}

template <typename T>
const T* NullIfEmpty(const std::vector<T>& values) {
  return values.empty() ? nullptr : values.data();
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

void CheckShapes(const RowInputs& inputs, size_t rows) {
  for (const ArrayView& array : inputs.labels) RequireOnePerRow(array, "label", rows);
  for (const ArrayView& array : inputs.base_margins) RequireOnePerRow(array, "base_margin", rows);
  if (inputs.weights) RequireOnePerRow(*inputs.weights, "weight", rows);
  if (!inputs.ids) return;
  RequireOnePerRow(*inputs.ids, "row_id", rows);
  RequireIntegerIds(*inputs.ids);
}

RowData::RowData(size_t rows, const RowInputs& inputs, std::shared_ptr<Workers> workers)
    : workers_(std::move(workers)),
      fields_(inputs.fields()),
      rows_(rows),
      total_rows_(CheckedRowCount(workers_->Sum(rows))),
      weighted_rows_(rows),
      total_weighted_rows_(total_rows_),
      total_weight_(static_cast<double>(total_rows_)) {
  if (inputs.on_device == nullptr) {
    Read(inputs);
  } else if (const std::optional<WeightSummary> summary = inputs.on_device->summary()) {
    on_device_ = inputs.on_device;
    if (inputs.weights) Adopt(*summary);
  } else {
    Read(ViewsOf(inputs.on_device->CopyToHost(), fields_, rows));
  }
}

const RowValues& RowData::values() const {
  if (on_device_) std::call_once(host_->is_made, [&] { host_->values = on_device_->CopyToHost(); });
  return host_->values;
}

RowView RowData::view() const {
  const RowValues& own = values();
  return {rows_,
          targets(),
          margin_columns(),
          own.labels.data(),
          own.base_margins.data(),
          NullIfEmpty(own.weights),
          NullIfEmpty(own.weight_units),
          NullIfEmpty(own.ids),
          bounds_ ? NullIfEmpty(*bounds_) : nullptr};
}

void RowData::RequireRows() const {
  if (total_rows_ == 0) Reject("the data has no rows");
  if (total_weighted_rows_ == 0) {
    Reject("all weights are zero; at least one row needs a positive weight");
  }
}

RowInputs RowData::AsInputs(const RowFields& fields) const {
  return ViewsOf(values(), fields, rows_);
}

void RowData::AddExtras(const ExtraInputs& inputs) {
  if (inputs.qid && inputs.group) Reject("pass either group or qid, not both");
  if (inputs.qid) queries_ = std::make_shared<Queries>(QueriesOfIds(*inputs.qid, view()));
  if (inputs.group) queries_ = std::make_shared<Queries>(QueriesOfSizes(*inputs.group, view()));
  if (inputs.label_lower_bound || inputs.label_upper_bound) {
    bounds_ = std::make_shared<std::vector<float>>(ReadBounds(inputs, rows_));
  }
  fields_.queries = queries_ ? 1 : 0;
  fields_.bounds = bounds_ ? 2 : 0;
}

void RowData::TakeExtras(const RowData& share, const RowFields& fields) {
  fields_ = fields;
  if (fields.bounds != 0) bounds_ = share.bounds_;
  if (fields.queries == 0) return;
  queries_ = share.queries_ ? share.queries_ : std::make_shared<Queries>();
  RequireWholeQueries(*queries_, *workers_);
}

void RowData::Read(const RowInputs& inputs) {
  CheckShapes(inputs, rows_);
  host_->values.labels = ReadFinite(inputs.labels, "label", rows_);
  host_->values.base_margins = ReadFinite(inputs.base_margins, "base_margin", rows_);
  if (inputs.weights) Adopt(ReadWeights(*inputs.weights));
  if (inputs.ids) ReadIds(*inputs.ids);
}

WeightSummary RowData::ReadWeights(const ArrayView& given) {
  const auto& weights = host_->values.weights = ReadFinite(std::span(&given, 1), "weight", rows_);
  const auto negative = std::ranges::find_if(weights, [](float weight) { return weight < 0; });
  if (negative != weights.end()) {
    Reject("row ", negative - weights.begin(), ": weight ", *negative,
           " is negative; weights must be zero or more");
  }
  const float heaviest = weights.empty() ? 0 : std::ranges::max(weights);
  const auto exponent = static_cast<int>(workers_->Max(FrexpExponent(heaviest)));
  WeightSummary summary{
      rows_ - std::ranges::count(weights, 0.0F), WeightUnits(heaviest, exponent), {}};
  host_->values.weight_units.reserve(rows_);
  for (const float weight : weights) {
    summary.total.Add(weight);
    host_->values.weight_units.push_back(WeightUnits(weight, exponent));
  }
  return summary;
}

void RowData::Adopt(const WeightSummary& summary) {
  weighted_rows_ = summary.weighted_rows;
  largest_units_ = summary.largest_units;
  total_weighted_rows_ = workers_->Sum(weighted_rows_);
  total_weight_ = JointSum(*workers_, summary.total).Round();
}

void RowData::ReadIds(const ArrayView& ids) {
  host_->values.ids.resize(rows_);
  ids.CopyTo(0, std::span(host_->values.ids));

  const RowView rows = view();
  std::vector<std::pair<uint64_t, size_t>> sorted;
  sorted.reserve(weighted_rows_);
  for (size_t row = 0; row < rows_; ++row) {
    if (rows.Weight(row) > 0) sorted.emplace_back(rows.ids[row], row);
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
