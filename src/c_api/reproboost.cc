#include "src/c_api/reproboost.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "src/boost/open_backend.h"
#include "src/boost/trainer.h"
#include "src/c_api/boundary.h"
#include "src/model/digest.h"
#include "src/model/read_model.h"
#include "src/model/write_model.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;
using rb::c_api::RequiredSpan;
using rb::c_api::ToArrayView;
using rb::c_api::ToContext;
using rb::c_api::ToParams;
using rb::c_api::ToTexts;

struct RbDataset {
  // Shared with trainers, so that handles may be freed in any order.
  std::shared_ptr<const rb::Dataset> dataset;
};

struct RbTrainer {
  RbTrainer(const RbDataset& data, const rb::Params& params, const RbHooks* hooks)
      : dataset(data.dataset),
        context(ToContext(params, hooks)),
        backend(rb::OpenBackend(params.device, context)),
        trainer(params, *dataset, *backend, context) {}

  std::shared_ptr<const rb::Dataset> dataset;
  rb::Context context;
  std::unique_ptr<rb::Backend> backend;
  rb::Trainer trainer;
  std::string saved_model;
};

struct RbCuts {
  rb::Cuts cuts;
};

namespace {

void CreateDataset(rb::Batch batch, const RbDatasetInfo* info, const RbHooks* hooks,
                   RbDataset** out) {
  RbDataset*& handle = Required(out, "out");
  rb::DatasetInputs inputs;
  inputs.features = std::make_shared<rb::ResidentBatches>(std::vector<rb::Batch>{std::move(batch)});
  if (info != nullptr) {
    if (info->label != nullptr) inputs.labels = ToArrayView(info->label, "label");
    if (info->weight != nullptr) inputs.weights = ToArrayView(info->weight, "weight");
    inputs.missing = info->missing;
    inputs.feature_names = ToTexts(info->feature_names, info->feature_name_count, "feature_names");
    inputs.feature_types = ToTexts(info->feature_types, info->feature_type_count, "feature_types");
  }
  handle = new RbDataset{std::make_shared<rb::Dataset>(std::move(inputs), ToContext({}, hooks))};
}

void CopyOut(std::span<const float> values, float* out, size_t capacity, size_t* size) {
  Required(size, "size") = values.size();
  const std::span<float> copy = RequiredSpan(out, std::min(capacity, values.size()), "out");
  std::ranges::copy(values.first(copy.size()), copy.begin());
}

}  // namespace

const char* RbLastError() { return rb::c_api::LastError(); }

RbStatus RbDatasetCreateDense(const RbArray* columns, size_t column_count, size_t row_count,
                              const RbDatasetInfo* info, const RbHooks* hooks, RbDataset** out) {
  return Guard([&] {
    rb::DenseBatch batch{row_count, {}};
    for (const RbArray& column : RequiredSpan(columns, column_count, "columns")) {
      batch.columns.push_back(ToArrayView(&column, "columns"));
    }
    CreateDataset(std::move(batch), info, hooks, out);
  });
}

RbStatus RbDatasetCreateCsr(const RbArray* offsets, const RbArray* indices, const RbArray* values,
                            size_t column_count, const RbDatasetInfo* info, const RbHooks* hooks,
                            RbDataset** out) {
  return Guard([&] {
    CreateDataset(rb::CsrBatch{column_count, ToArrayView(offsets, "offsets"),
                               ToArrayView(indices, "indices"), ToArrayView(values, "values")},
                  info, hooks, out);
  });
}

RbStatus RbDatasetCopyLabel(const RbDataset* dataset, float* out, size_t capacity, size_t* size) {
  return Guard(
      [&] { CopyOut(Required(dataset, "dataset").dataset->labels(), out, capacity, size); });
}

RbStatus RbDatasetCopyWeight(const RbDataset* dataset, float* out, size_t capacity, size_t* size) {
  return Guard(
      [&] { CopyOut(Required(dataset, "dataset").dataset->weights(), out, capacity, size); });
}

void RbDatasetFree(RbDataset* dataset) { delete dataset; }

RbStatus RbTrainerCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                         const RbHooks* hooks, RbTrainer** out) {
  return Guard([&] {
    RbTrainer*& handle = Required(out, "out");
    handle = new RbTrainer(Required(dataset, "dataset"), ToParams(params, param_count), hooks);
  });
}

RbStatus RbTrainerBoostRound(RbTrainer* trainer) {
  return Guard([&] { Required(trainer, "trainer").trainer.BoostRound(); });
}

RbStatus RbTrainerSaveModel(RbTrainer* trainer, const char** bytes, size_t* size) {
  return Guard([&] {
    RbTrainer& own = Required(trainer, "trainer");
    own.saved_model = rb::WriteModel(own.trainer.model());
    Required(bytes, "bytes") = own.saved_model.data();
    Required(size, "size") = own.saved_model.size();
  });
}

void RbTrainerFree(RbTrainer* trainer) { delete trainer; }

RbStatus RbCutsCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                      const RbHooks* hooks, RbCuts** out) {
  return Guard([&] {
    RbCuts*& handle = Required(out, "out");
    const rb::Params parsed = ToParams(params, param_count);
    const rb::Context context = ToContext(parsed, hooks);
    handle = new RbCuts{rb::ComputeCuts(*Required(dataset, "dataset").dataset, parsed.max_bin,
                                        *rb::OpenBackend(parsed.device, context))};
  });
}

RbStatus RbCutsGet(const RbCuts* cuts, RbCutsView* out) {
  return Guard([&] {
    const rb::Cuts& own = Required(cuts, "cuts").cuts;
    Required(out, "out") = {own.columns(), own.ptrs.data(), own.values.data(),
                            own.min_values.data(), own.row_stride};
  });
}

void RbCutsFree(RbCuts* cuts) { delete cuts; }

RbStatus RbExactSum(const RbArray* values, const char* device, const RbHooks* hooks, double* out) {
  return Guard([&] {
    const rb::Params params = rb::ParseParams({{"device", &Required(device, "device")}});
    const rb::Context context = ToContext(params, hooks);
    Required(out, "out") =
        rb::OpenBackend(params.device, context)->Sum(ToArrayView(values, "values")).Round();
  });
}

RbStatus RbModelDigest(const char* bytes, size_t size, char* out) {
  return Guard([&] {
    const std::string digest = rb::Digest(rb::ReadModel({&Required(bytes, "bytes"), size}));
    std::copy_n(digest.c_str(), RB_DIGEST_SIZE, &Required(out, "out"));
  });
}
