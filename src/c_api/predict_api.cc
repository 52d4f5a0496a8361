#include "src/boost/open_backend.h"
#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/c_api/reproboost.h"
#include "src/model/read_model.h"
#include "src/predict/predictor.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;

struct RbPredictor {
  rb::Predictor predictor;
};

RbStatus RbPredictorCreate(const char* model, size_t size, RbPredictor** out) {
  return Guard([&] {
    RbPredictor*& handle = Required(out, "out");
    handle = new RbPredictor{rb::Predictor(rb::ReadModel({&Required(model, "model"), size}))};
  });
}

RbStatus RbPredictorGetWidth(const RbPredictor* predictor, int32_t as_margins, size_t* out) {
  return Guard([&] {
    Required(out, "out") = Required(predictor, "predictor").predictor.Width(as_margins != 0);
  });
}

RbStatus RbPredictorPredict(const RbPredictor* predictor, const RbDataset* dataset,
                            const RbPredictOptions* options, const RbHooks* hooks, float* out,
                            size_t count) {
  return Guard([&] {
    const RbPredictOptions given = options == nullptr ? RbPredictOptions{} : *options;
    const rb::Params params = rb::c_api::ToPlacement(given.params, given.param_count);
    const rb::Context context = rb::c_api::ToContext(params, hooks);
    Required(predictor, "predictor")
        .predictor.Predict(*Required(dataset, "dataset").dataset,
                           {{given.first_round, given.end_round}, given.as_margins != 0},
                           *rb::OpenBackend(params.device, context), context,
                           rb::c_api::RequiredSpan(out, count, "out"));
  });
}

void RbPredictorFree(RbPredictor* predictor) { delete predictor; }
