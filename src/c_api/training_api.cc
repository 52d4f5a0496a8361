#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "src/boost/early_stopping.h"
#include "src/boost/evaluator.h"
#include "src/boost/inherited_params.h"
#include "src/boost/open_backend.h"
#include "src/boost/trainer.h"
#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/model/manifest.h"
#include "src/model/read_model.h"
#include "src/model/write_model.h"
#include "src/predict/reader_check.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;
using rb::c_api::RequiredSpan;
using rb::c_api::ToArrayViews;
using rb::c_api::ToParamTexts;

namespace reproboost::c_api {

// A trainer and all that it refers to.
struct Training {
  Training(const RbDataset& data, const rb::Params& params, const RbHooks* hooks,
           rb::GradientSource source, std::optional<rb::Model> earlier)
      : dataset(data.dataset),
        context(rb::c_api::ToContext(params, hooks)),
        backend(rb::OpenBackend(params.device, context)),
        trainer(params, *dataset, *backend, context, source, std::move(earlier), data.bins.get()) {}

  std::shared_ptr<const rb::Dataset> dataset;
  rb::Context context;
  std::unique_ptr<rb::Backend> backend;
  rb::Trainer trainer;
  bool has_early_stopping = false;
};

}  // namespace reproboost::c_api

using rb::c_api::Training;

struct RbTrainer {
  std::shared_ptr<Training> training;

  // What the latest call has lent out.
  std::string saved_model = {};
  std::string attribute = {};
  rb::ParamTexts texts = {};
  std::vector<RbParam> params = {};
  std::vector<const char*> metric_names = {};
  std::vector<RbFloats> metric_numbers = {};
};

struct RbEvaluator {
  std::shared_ptr<Training> training;
  std::shared_ptr<const rb::Dataset> dataset;
  rb::Evaluator evaluator;
  std::vector<float> predictions = {};
  std::optional<rb::EarlyStopping> stopping = {};
};

namespace {

rb::Trainer& TrainerOf(RbTrainer* handle) { return Required(handle, "trainer").training->trainer; }

template <typename Number>
RbArray LendArray(const std::vector<Number>& numbers) {
  return {numbers.data(), numbers.size(), sizeof(Number),
          static_cast<int32_t>(rb::ElementTypeOf<Number>()), nullptr};
}

void CheckReader(const rb::Model& model, const RbReader* given) {
  const RbReader& reader = Required(given, "reader");
  const std::string name = &Required(reader.name, "reader.name");
  if (reader.predict == nullptr) rb::Reject("argument 'reader.predict' is null");
  const rb::ReaderCheck check(model);
  const std::array arrays = {LendArray(check.offsets()), LendArray(check.columns()),
                             LendArray(check.values())};
  const RbBatch rows{arrays.data(), rb::ReaderCheck::kRows, model.schema.columns, 1, nullptr};
  std::vector<float> margins(rows.row_count * model.outputs());
  if (reader.predict(reader.user, &rows, margins.data(), margins.size()) != 0) {
    rb::Fail(rb::ErrorKind::kUnsupported, name, " could not predict from the model");
  }
  check.Require(margins, name, "reproboost " RB_VERSION);
}

rb::StoppingGoal ToGoal(int32_t goal) {
  switch (goal) {
    case RB_BY_METRIC:
      return rb::StoppingGoal::kByMetric;
    case RB_MINIMIZE:
      return rb::StoppingGoal::kMinimize;
    case RB_MAXIMIZE:
      return rb::StoppingGoal::kMaximize;
    default:
      rb::Reject("argument 'goal' is ", goal, ", which is no RbGoal");
  }
}

rb::EarlyStopping& StoppingOf(RbEvaluator& handle, rb::StoppingGoal goal,
                              const char* custom_metric) {
  if (!handle.stopping) {
    Training& training = *handle.training;
    if (training.has_early_stopping)
      rb::Reject("another evaluator does this trainer's early stopping");
    handle.stopping.emplace(
        training.trainer, handle.evaluator, goal,
        custom_metric == nullptr ? std::nullopt : std::optional<std::string>(custom_metric));
    training.has_early_stopping = true;
  }
  if (handle.stopping->goal() != goal)
    rb::Reject("argument 'goal' cannot change during a training");
  return *handle.stopping;
}

}  // namespace

RbStatus RbTrainerCreate(const RbDataset* dataset, const RbParam* params, size_t param_count,
                         const RbTrainerOptions* options, const RbHooks* hooks, RbTrainer** out) {
  return Guard([&] {
    RbTrainer*& handle = Required(out, "out");
    const RbTrainerOptions given = options == nullptr ? RbTrainerOptions{} : *options;
    std::optional<rb::Model> earlier;
    if (given.model != nullptr) earlier = rb::ReadModel({given.model, given.model_size});
    const RbDataset& data = Required(dataset, "dataset");
    rb::ParamTexts inherited = ToParamTexts(given.fallback_params, given.fallback_param_count);
    if (earlier) inherited = rb::InheritedParams(*earlier, data.dataset->schema(), inherited);
    if (!earlier) rb::RequireSavableNames(data.dataset->schema());
    const rb::GradientSource source = given.has_custom_objective != 0
                                          ? rb::GradientSource::kCaller
                                          : rb::GradientSource::kObjective;
    handle = new RbTrainer{std::make_shared<Training>(
        data, rb::ParseParams(ToParamTexts(params, param_count), inherited), hooks, source,
        std::move(earlier))};
  });
}

RbStatus RbTrainerBoostRound(RbTrainer* trainer) {
  return Guard([&] { TrainerOf(trainer).BoostRound(); });
}

RbStatus RbTrainerBoostWithGradients(RbTrainer* trainer, const RbArray* gradients,
                                     size_t gradient_count, const RbArray* hessians,
                                     size_t hessian_count) {
  return Guard([&] {
    TrainerOf(trainer).BoostRound(ToArrayViews(gradients, gradient_count, "gradients"),
                                  ToArrayViews(hessians, hessian_count, "hessians"));
  });
}

RbStatus RbTrainerSetParams(RbTrainer* trainer, const RbParam* params, size_t param_count) {
  return Guard([&] { TrainerOf(trainer).ChangeParams(ToParamTexts(params, param_count)); });
}

RbStatus RbTrainerGetState(RbTrainer* trainer, RbTrainerState* out) {
  return Guard([&] {
    const rb::Trainer& own = TrainerOf(trainer);
    std::string().swap(trainer->saved_model);
    trainer->texts = own.params().ModelTexts();
    trainer->params.clear();
    trainer->metric_names.clear();
    trainer->metric_numbers.clear();
    for (const auto& [name, text] : trainer->texts)
      trainer->params.push_back({name.c_str(), text.c_str()});
    for (const rb::Metric& metric : own.params().metrics) {
      trainer->metric_names.push_back(metric.name.c_str());
      trainer->metric_numbers.push_back({metric.parameters.data(), metric.parameters.size()});
    }
    Required(out, "out") = {own.model().rounds(),           trainer->params.data(),
                            trainer->params.size(),         trainer->metric_names.data(),
                            trainer->metric_numbers.data(), trainer->metric_names.size()};
  });
}

RbStatus RbTrainerGetAttribute(RbTrainer* trainer, const char* name, const char** text) {
  return Guard([&] {
    rb::Trainer& own = TrainerOf(trainer);
    const std::string key = &Required(name, "name");
    const char*& answer = Required(text, "text");
    // Writing the manifest is slow, and callbacks ask for other attributes in every round.
    auto found =
        rb::StoredAttributes(key == rb::kManifestAttribute ? own.ModelWithManifest() : own.model())
            .extract(key);
    if (found) trainer->attribute = std::move(found.mapped());
    answer = found ? trainer->attribute.c_str() : nullptr;
  });
}

RbStatus RbTrainerSaveModel(RbTrainer* trainer, const char** bytes, size_t* size) {
  return Guard([&] {
    const rb::Model& model = TrainerOf(trainer).ModelWithManifest();
    trainer->saved_model = rb::WriteModel(model);
    Required(bytes, "bytes") = trainer->saved_model.data();
    Required(size, "size") = trainer->saved_model.size();
  });
}

RbStatus RbTrainerSaveRounds(RbTrainer* trainer, size_t first, size_t end, const char** bytes,
                             size_t* size) {
  return Guard([&] {
    const rb::Model& model = TrainerOf(trainer).model();
    trainer->saved_model = rb::WriteRounds(model, {first, end});
    Required(bytes, "bytes") = trainer->saved_model.data();
    Required(size, "size") = trainer->saved_model.size();
  });
}

void RbTrainerFree(RbTrainer* trainer) { delete trainer; }

RbStatus RbTrainerCheckReader(RbTrainer* trainer, const RbReader* reader) {
  return Guard([&] { CheckReader(TrainerOf(trainer).ModelWithManifest(), reader); });
}

RbStatus RbModelCheckReader(const char* model, size_t size, const RbReader* reader) {
  return Guard([&] { CheckReader(rb::ReadModel({&Required(model, "model"), size}), reader); });
}

RbStatus RbEvaluatorCreate(RbTrainer* trainer, const RbDataset* dataset, RbEvaluator** out) {
  return Guard([&] {
    RbEvaluator*& handle = Required(out, "out");
    const std::shared_ptr<const rb::Dataset>& rows = Required(dataset, "dataset").dataset;
    rb::Trainer& own = TrainerOf(trainer);
    handle = new RbEvaluator{trainer->training, rows, {own, *rows}};
  });
}

RbStatus RbEvaluatorScore(RbEvaluator* evaluator, double* scores, size_t count) {
  return Guard([&] {
    const std::vector<double>& found = Required(evaluator, "evaluator").evaluator.Scores();
    if (count != found.size())
      rb::Reject("argument 'count' is ", count, ", but there are ", found.size(), " metrics");
    std::ranges::copy(found, RequiredSpan(scores, count, "scores").begin());
  });
}

RbStatus RbEvaluatorPredict(RbEvaluator* evaluator, int32_t as_margins, RbFloats* out) {
  return Guard([&] {
    RbEvaluator& own = Required(evaluator, "evaluator");
    own.predictions = as_margins != 0 ? own.evaluator.ReadMargins() : own.evaluator.Predictions();
    Required(out, "out") = {own.predictions.data(), own.predictions.size()};
  });
}

RbStatus RbEvaluatorMarginsToFit(RbEvaluator* evaluator, RbFloats* out) {
  return Guard([&] {
    RbEvaluator& own = Required(evaluator, "evaluator");
    own.predictions = own.evaluator.MarginsToFit();
    Required(out, "out") = {own.predictions.data(), own.predictions.size()};
  });
}

RbStatus RbEvaluatorFingerprint(RbEvaluator* evaluator, uint64_t* out) {
  return Guard([&] {
    Required(out, "out") = Required(evaluator, "evaluator").evaluator.TableFingerprint();
  });
}

RbStatus RbEvaluatorStopEarly(RbEvaluator* evaluator, size_t patience, int32_t goal,
                              const char* custom_metric, double custom_score,
                              int32_t* should_stop) {
  return Guard([&] {
    RbEvaluator& own = Required(evaluator, "evaluator");
    int32_t& answer = Required(should_stop, "should_stop");
    if (patience == 0) rb::Reject("argument 'patience' is 0, but must be 1 or more");
    rb::EarlyStopping& stopping = StoppingOf(own, ToGoal(goal), custom_metric);
    stopping.Record(patience, custom_metric == nullptr
                                  ? std::nullopt
                                  : std::optional(rb::MetricScore{custom_metric, custom_score}));
    answer = stopping.IsDue(patience) ? 1 : 0;
  });
}

void RbEvaluatorFree(RbEvaluator* evaluator) { delete evaluator; }
