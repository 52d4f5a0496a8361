// The functions that need no training: facts, cuts, sums, digests and loading the updater.
#include "src/c_api/reproboost.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "src/boost/open_backend.h"
#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/model/digest.h"
#include "src/model/read_model.h"
#include "src/numeric/elementary.h"
#include "src/rules/algorithm.h"
#include "src/runtime/limits.h"
#include "src/sketch/merged_values.h"
#include "src/updater/loader.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;
using rb::c_api::ToArrayView;
using rb::c_api::ToContext;
using rb::c_api::ToParamTexts;

struct RbCuts {
  rb::Cuts cuts;
};

const char* RbLastError() { return rb::c_api::LastError(); }

RbStatus RbBuildInfo(const char** json) {
  return Guard([&] {
    static const std::string text = nlohmann::json{
        {"version", RB_VERSION},
        {"algorithm_version", rb::kDefaultAlgorithm.version},
        {"max_columns", rb::kMaxColumns},
        {"max_outputs", rb::kMaxOutputs},
        {"max_model_bytes", rb::kMaxModelBytes},
        {"aliases", rb::ParamAliases()}}.dump();
    Required(json, "json") = text.c_str();
  });
}

RbStatus RbCutsCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                      const RbHooks* hooks, RbCuts** out) {
  return Guard([&] {
    RbCuts*& handle = Required(out, "out");
    const rb::Params parsed = rb::ParseParams(ToParamTexts(params, param_count));
    const rb::Context context = ToContext(parsed, hooks);
    const rb::Dataset& table = *Required(dataset, "dataset").dataset;
    rb::Cuts cuts =
        rb::ComputeCuts(table, parsed.max_bin, *rb::OpenBackend(parsed.device, context));
    rb::WarnOfMergedValues(table, cuts, parsed.max_bin, context);
    handle = new RbCuts{std::move(cuts)};
  });
}

RbStatus RbCutsGet(const RbCuts* cuts, RbCutsView* out) {
  return Guard([&] {
    const rb::Cuts& own = Required(cuts, "cuts").cuts;
    Required(out, "out") = {own.columns(),         own.ptrs.data(),       own.values.data(),
                            own.min_values.data(), own.max_values.data(), own.row_stride};
  });
}

void RbCutsFree(RbCuts* cuts) { delete cuts; }

RbStatus RbLoadUpdater() { return Guard(rb::LoadUpdater); }

RbStatus RbExactSum(const RbArray* values, const char* device, const RbHooks* hooks, double* out) {
  return Guard([&] {
    const rb::Params params = rb::ParseParams({{"device", &Required(device, "device")}});
    const rb::Context context = ToContext(params, hooks);
    Required(out, "out") =
        rb::OpenBackend(params.device, context)->Sum(ToArrayView(values, "values")).Round();
  });
}

RbStatus RbLog(const RbArray* values, float* out) {
  return Guard([&] {
    const rb::ArrayView given = ToArrayView(values, "values");
    std::vector<double> wide(given.size);
    given.CopyTo(0, std::span(wide));
    const std::span logs = rb::c_api::RequiredSpan(out, wide.size(), "out");
    for (size_t i = 0; i < wide.size(); ++i) {
      const bool is_in_range = wide[i] >= 0x1p-1000 && wide[i] <= 0x1p1000;
      if (!is_in_range)
        rb::Reject("value ", i, " is ", wide[i],
                   ", but a logarithm needs one from 1e-300 to 1e300");
      logs[i] = static_cast<float>(rb::WideLog(wide[i]));
    }
  });
}

RbStatus RbModelCheckJson(const char* json, size_t size) {
  return Guard([&] { rb::CheckJsonModel({&Required(json, "json"), size}); });
}

RbStatus RbModelDigest(const char* bytes, size_t size, char* out) {
  return Guard([&] {
    const std::string digest = rb::Digest(rb::ReadModel({&Required(bytes, "bytes"), size}));
    std::copy_n(digest.c_str(), RB_DIGEST_SIZE, &Required(out, "out"));
  });
}
