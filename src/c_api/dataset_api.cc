#include "src/c_api/dataset_api.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "src/boost/open_backend.h"
#include "src/c_api/boundary.h"
#include "src/data/batch_stream.h"
#include "src/data/folds.h"

namespace reproboost::c_api {
namespace {

std::vector<int64_t> ToIntegers(const RbArray* array) {
  const ArrayView view = ToArrayView(array, "categories");
  if (!view.IsInteger()) Reject("categories must be integers or texts, and none may be missing");
  std::vector<int64_t> integers(view.size);
  view.CopyTo(0, std::span(integers));
  if (view.type == ElementType::kUInt64 && !integers.empty() && std::ranges::min(integers) < 0) {
    Reject("an integer category is 2^63 or more, which XGBoost cannot store");
  }
  return integers;
}

Dictionary ToDictionary(const RbCategories& categories) {
  CheckCategoryCount(Concat("column ", categories.column),
                     categories.offsets == nullptr
                         ? categories.values.size
                         : std::max<size_t>(categories.offsets->size, 1) - 1);
  const std::vector<int64_t> values = ToIntegers(&categories.values);
  if (categories.offsets == nullptr) {
    return {{values.begin(), values.end()}, ToElementType(categories.values.type, "categories")};
  }
  const std::vector<int64_t> offsets = ToIntegers(categories.offsets);
  if (offsets.empty() || offsets.front() < 0 || !std::ranges::is_sorted(offsets) ||
      offsets.back() > std::ssize(values)) {
    Reject("the offsets of column ", categories.column, "'s categories do not fit their bytes");
  }
  Dictionary dictionary;
  for (size_t i = 0; i + 1 < offsets.size(); ++i) {
    dictionary.values.emplace_back(
        std::string(values.begin() + offsets[i], values.begin() + offsets[i + 1]));
  }
  return dictionary;
}

DatasetInputs ToInputs(const RbDatasetInfo& info, size_t columns) {
  WithinLimits({0, columns});
  DatasetInputs inputs;
  if (info.missing != nullptr) inputs.missing = *info.missing;
  inputs.rows.labels = ToArrayViews(info.labels, info.label_count, "labels");
  inputs.rows.base_margins =
      ToArrayViews(info.base_margins, info.base_margin_count, "base_margins");
  if (info.weight != nullptr) inputs.rows.weights = ToArrayView(info.weight, "weight");
  if (info.row_id != nullptr) inputs.rows.ids = ToArrayView(info.row_id, "row_id");
  inputs.schema.names = ToTexts(info.feature_names, info.feature_name_count, "feature_names");
  inputs.schema.types = ToTexts(info.feature_types, info.feature_type_count, "feature_types");
  for (const RbCategories& listed :
       RequiredSpan(info.categories, info.categories_count, "categories")) {
    if (listed.column >= columns)
      Reject("there are categories for column ", listed.column, ", of ", columns);
    inputs.schema.dictionaries.resize(columns);
    inputs.schema.dictionaries[listed.column] = ToDictionary(listed);
  }
  return inputs;
}

// `add_features` puts them among the other inputs.
template <typename AddFeatures>
void Create(size_t columns, const RbDatasetInfo* info, const RbHooks* hooks, RbDataset** out,
            AddFeatures add_features) {
  RbDataset*& handle = Required(out, "out");
  DatasetInputs inputs = info == nullptr ? DatasetInputs() : ToInputs(*info, columns);
  add_features(inputs);
  handle = new RbDataset({std::move(inputs), ToContext({}, hooks)});
}

void CreateOnHost(Batch batch, size_t columns, const RbDatasetInfo* info, const RbHooks* hooks,
                  RbDataset** out) {
  Create(columns, info, hooks, out, [&](DatasetInputs& inputs) {
    inputs.features = std::make_shared<ResidentBatches>(std::vector<Batch>{std::move(batch)});
  });
}

void CreateOnDevice(const DenseBatch& features, const RbDatasetInfo* info, const RbHooks* hooks,
                    RbDataset** out) {
  Create(features.columns.size(), info, hooks, out,
         [&](DatasetInputs& inputs) { BorrowDeviceArrays(features, inputs); });
}

Batch ToCsr(const RbArray* offsets, const RbArray* indices, const RbArray* values, size_t columns) {
  return CsrBatch{columns, ToArrayView(offsets, "offsets"), ToArrayView(indices, "indices"),
                  ToArrayView(values, "values")};
}

StreamedBatch ToStreamedBatch(const RbBatch& batch) {
  const size_t columns = batch.column_count;
  const RbArray* arrays =
      RequiredSpan(batch.arrays, batch.is_csr != 0 ? 3 : columns, "batch.arrays").data();
  DatasetInputs inputs = batch.info == nullptr ? DatasetInputs() : ToInputs(*batch.info, columns);
  return {batch.is_csr != 0
              ? ToCsr(arrays, arrays + 1, arrays + 2, columns)
              : DenseBatch{batch.row_count, ToArrayViews(arrays, columns, "batch.arrays")},
          std::move(inputs.schema), std::move(inputs.rows)};
}

BatchStream ToStream(RbNextBatch next, void* user) {
  if (next == nullptr) Reject("argument 'next' is null");
  return [=](const std::function<void(StreamedBatch)>& visit) {
    for (size_t index = 0;; ++index) {
      RbBatch batch{};
      const int status = next(user, index, &batch);
      if (status == 0) return;
      if (status != 1) Reject("batch ", index, " could not be read");
      visit(ToStreamedBatch(batch));
    }
  };
}

}  // namespace
}  // namespace reproboost::c_api

namespace rb = reproboost;
namespace api = reproboost::c_api;

RbStatus RbDatasetCreateDense(const RbArray* columns, size_t column_count, size_t row_count,
                              const RbDatasetInfo* info, const RbHooks* hooks, RbDataset** out) {
  return api::Guard([&] {
    const rb::DenseBatch batch{row_count, api::ToArrayViews(columns, column_count, "columns")};
    api::CreateOnHost(batch, column_count, info, hooks, out);
  });
}

RbStatus RbDatasetCreateCsr(const RbArray* offsets, const RbArray* indices, const RbArray* values,
                            size_t column_count, const RbDatasetInfo* info, const RbHooks* hooks,
                            RbDataset** out) {
  return api::Guard([&] {
    api::CreateOnHost(api::ToCsr(offsets, indices, values, column_count), column_count, info, hooks,
                      out);
  });
}

RbStatus RbDatasetCreateOnDevice(const RbDeviceMatrix* matrix, const RbDatasetInfo* info,
                                 const RbHooks* hooks, RbDataset** out) {
  return api::Guard([&] {
    const auto [data, type, rows, columns, row_stride, column_stride] =
        api::Required(matrix, "matrix");
    rb::WithinLimits({rows, columns});
    rb::DenseBatch batch{rows, {}};
    for (size_t column = 0; column < columns; ++column) {
      const ptrdiff_t offset = rows == 0 ? 0 : static_cast<ptrdiff_t>(column) * column_stride;
      batch.columns.push_back({static_cast<const char*>(data) + offset, rows, row_stride,
                               api::ToElementType(type, "matrix")});
    }
    api::CreateOnDevice(batch, info, hooks, out);
  });
}

RbStatus RbDatasetCreateFromDeviceArrays(const RbArray* columns, size_t column_count,
                                         size_t row_count, const RbDatasetInfo* info,
                                         const RbHooks* hooks, RbDataset** out) {
  return api::Guard([&] {
    api::CreateOnDevice({row_count, api::ToArrayViews(columns, column_count, "columns")}, info,
                        hooks, out);
  });
}

RbStatus RbArrayCopyToHost(const RbArray* array, void* out) {
  return api::Guard([&] {
    const rb::ArrayView view = api::ToArrayView(array, "array");
    rb::CopyFromDevice(view, api::RequiredSpan(static_cast<char*>(out), view.size, "out").data());
  });
}

RbStatus RbDatasetCreateFromBatches(RbNextBatch next, void* user, double missing,
                                    const char* cache_prefix, const RbHooks* hooks,
                                    RbDataset** out) {
  return api::Guard([&] {
    RbDataset*& handle = api::Required(out, "out");
    rb::Storage storage;
    // The working folder may change before a training.
    if (cache_prefix != nullptr)
      storage.cache_prefix = std::filesystem::current_path() / cache_prefix;
    handle = new RbDataset(
        rb::ReadStream(api::ToStream(next, user), missing, storage, api::ToContext({}, hooks)));
  });
}

RbStatus RbDatasetExtend(const RbDataset* dataset, const RbDatasetExtras* extras, RbDataset** out) {
  return api::Guard([&] {
    RbDataset*& handle = api::Required(out, "out");
    const auto view = [](const RbArray* array, const char* name) {
      return array == nullptr ? std::nullopt : std::optional(api::ToArrayView(array, name));
    };
    const auto [qid, group, lower, upper, weights] = api::Required(extras, "extras");
    handle = new RbDataset(
        api::Required(dataset, "dataset")
            .dataset->With({view(qid, "qid"), view(group, "group"),
                            view(lower, "label_lower_bound"), view(upper, "label_upper_bound"),
                            view(weights, "feature_weights")}));
  });
}

RbStatus RbDatasetGet(const RbDataset* dataset, RbDatasetView* out) {
  return api::Guard([&] {
    const auto& given = api::Required(dataset, "dataset");
    api::Required(out, "out") = {given.dataset->rows(), given.dataset->columns(),
                                 given.names.data(), given.names.size()};
  });
}

RbStatus RbDatasetGetDevice(const RbDataset* dataset, int32_t* ordinal) {
  return api::Guard([&] {
    const rb::DeviceMatrix* matrix = api::Required(dataset, "dataset").dataset->on_device();
    api::Required(ordinal, "ordinal") = matrix == nullptr ? -1 : matrix->ordinal;
  });
}

RbStatus RbDatasetGetField(const RbDataset* dataset, int32_t field, RbFloats* out) {
  return api::Guard([&] {
    const rb::RowData& data = *api::Required(dataset, "dataset").dataset;
    if (field != RB_LABEL && field != RB_WEIGHT) rb::Reject("there is no field ", field);
    const std::span<const float> values = field == RB_LABEL ? data.labels() : data.weights();
    api::Required(out, "out") = {values.data(), values.size()};
  });
}

RbStatus RbDatasetMakeFolds(const RbDataset* dataset, const RbParam* params, size_t param_count,
                            const RbFoldRule* rule, const RbHooks* hooks, uint32_t* rows,
                            size_t* starts) {
  return api::Guard([&] {
    const auto [count, is_stratified, is_shuffled, seed] = api::Required(rule, "rule");
    const rb::Params parsed = rb::ParseParams(api::ToParamTexts(params, param_count));
    const auto folds = rb::MakeFolds(
        *api::Required(dataset, "dataset").dataset, parsed.feature_order,
        {count, is_stratified != 0, is_shuffled != 0, seed}, api::ToContext(parsed, hooks));
    api::Required(starts, "starts") = 0;
    for (size_t fold = 0; fold < count; ++fold) {
      std::ranges::copy(folds[fold], &api::Required(rows, "rows") + starts[fold]);
      starts[fold + 1] = starts[fold] + folds[fold].size();
    }
  });
}

RbStatus RbDatasetMarkAsFold(RbDataset* fold, const RbDataset* whole, size_t index) {
  return api::Guard([&] {
    api::Required(fold, "fold").bins = api::Required(whole, "whole").bins->OfFold(index);
  });
}

void RbDatasetFree(RbDataset* dataset) { delete dataset; }
