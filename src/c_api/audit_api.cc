#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "src/audit/diff.h"
#include "src/audit/row_digest.h"
#include "src/audit/verify.h"
#include "src/boost/open_backend.h"
#include "src/c_api/boundary.h"
#include "src/c_api/dataset_api.h"
#include "src/c_api/reproboost.h"
#include "src/model/read_model.h"

namespace rb = reproboost;
using rb::c_api::Guard;
using rb::c_api::Required;
using rb::c_api::RequiredSpan;
using rb::c_api::ToArrayViews;
using Json = nlohmann::json;

namespace {

rb::Model ModelOf(const char* bytes, size_t size) {
  return rb::ReadModel({&Required(bytes, "model"), size});
}

void Lend(std::string text, const char** out) {
  thread_local std::string lent;
  lent = std::move(text);
  Required(out, "json") = lent.c_str();
}

void Lend(Json json, const rb::Findings& findings, const char** out) {
  json["findings"] = findings.sentences;
  json["names"] = findings.names;
  json["summary"] = findings.Summary();
  Lend(json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace), out);
}

Json JsonOf(const std::optional<rb::ScoreCurve>& curve) {
  if (!curve) return {};
  return {
      {"metric", curve->metric}, {"first_round", curve->first_round}, {"scores", curve->scores}};
}

double CustomScore(const RbAuditOptions& more, void* user, std::span<const float> predictions) {
  double score = 0;
  if (more.custom_metric(user, {predictions.data(), predictions.size()}, &score) != 0) {
    rb::Reject("the custom metric failed");
  }
  return score;
}

void BoostCustom(const RbVerifyOptions& options, rb::Trainer& trainer, size_t dataset, size_t round,
                 std::span<const float> margins) {
  RbDerivatives given{};
  if (options.objective(options.user, dataset, round, {margins.data(), margins.size()}, &given) !=
      0) {
    rb::Reject("the custom objective failed in round ", round);
  }
  trainer.BoostRound(ToArrayViews(given.gradients, given.gradient_count, "gradients"),
                     ToArrayViews(given.hessians, given.hessian_count, "hessians"));
}

}  // namespace

RbStatus RbModelManifest(const char* model, size_t size, const char** json) {
  return Guard([&] { Lend(rb::JsonOf(rb::RequiredManifest(ModelOf(model, size))), json); });
}

RbStatus RbModelDiff(const char* first, size_t first_size, const char* second, size_t second_size,
                     const char** json) {
  return Guard([&] {
    const rb::Diff diff =
        rb::Compare(ModelOf(first, first_size), ModelOf(second, second_size), {"A", "B"});
    Json node;
    if (const auto& found = diff.trees.first) {
      node = {{"tree", found->tree}, {"round", found->round}, {"node", found->node},
              {"path", found->path}, {"a", found->first},     {"b", found->second}};
    }
    Json causes = Json::array();
    for (const auto& [cause, found] : diff.causes) {
      causes.push_back({{"cause", NameOf(cause)},
                        {"findings", found.sentences},
                        {"names", found.names},
                        {"summary", found.Summary()}});
    }
    Lend({{"digests", diff.digests},
          {"differs", diff.differs},
          {"causes", causes},
          {"has_manifests", diff.has_manifests},
          {"cause", causes.empty() ? Json() : causes.front().at("cause")},
          {"node", node},
          {"nodes_by_round", diff.trees.share_by_round}},
         causes.empty() ? rb::Findings() : diff.causes.begin()->second, json);
  });
}

RbStatus RbModelVerify(const char* model, size_t size, const RbDataset* const* datasets,
                       size_t dataset_count, const RbVerifyOptions* options, const RbHooks* hooks,
                       const char** json) {
  return RbModelAudit(model, size, datasets, dataset_count, options, nullptr, hooks, json);
}

RbStatus RbModelAudit(const char* model, size_t size, const RbDataset* const* datasets,
                      size_t dataset_count, const RbVerifyOptions* options,
                      const RbAuditOptions* more, const RbHooks* hooks, const char** json) {
  return Guard([&] {
    const RbVerifyOptions given = options == nullptr ? RbVerifyOptions{} : *options;
    const RbAuditOptions added = more == nullptr ? RbAuditOptions{} : *more;
    rb::Params params = rb::c_api::ToPlacement(given.params, given.param_count);
    params.warnings = false;  // They were given when the model was trained.
    const rb::Context context = rb::c_api::ToContext(params, hooks);

    std::vector<const rb::Dataset*> tables;
    for (const RbDataset* handle : RequiredSpan(datasets, dataset_count, "datasets")) {
      tables.push_back(Required(handle, "dataset").dataset.get());
    }
    rb::VerifyInputs inputs{tables};
    if (given.start != nullptr) inputs.start = ModelOf(given.start, given.start_size);
    if (given.objective != nullptr) inputs.boost_custom = std::bind_front(BoostCustom, given);
    if (given.after_round != nullptr) inputs.after_round = [&] { given.after_round(given.user); };
    if (added.evaluation != nullptr) inputs.evaluation = added.evaluation->dataset.get();
    if (added.eval_metric != nullptr) inputs.eval_metric = added.eval_metric;
    if (added.custom_metric != nullptr)
      inputs.custom_metric = std::bind_front(CustomScore, added, given.user);
    inputs.wants_training_curve = added.wants_curves != 0;
    const auto backend = rb::OpenBackend(params.device, context);
    const rb::Verification result = rb::Verify(ModelOf(model, size), inputs, *backend, context);
    Json report = {{"verdict", NameOf(result.verdict)},
                   {"digest", result.digest},
                   {"rounds_reproduced", result.rounds_reproduced},
                   {"not_checked", result.unchecked},
                   {"implementation", backend->Implementation()}};
    if (added.wants_curves != 0) {
      report["curves"] = {{"training", JsonOf(result.training_curve)},
                          {"evaluation", JsonOf(result.evaluation_curve)}};
    }
    Lend(report, result.findings, json);
  });
}

RbStatus RbModelHashRows(const char* model, size_t size, const RbDataset* dataset,
                         const RbHooks* hooks, const char** json) {
  return Guard([&] {
    const rb::Dataset& table = *Required(dataset, "dataset").dataset;
    const rb::RowDigest digest =
        rb::DigestRows(ModelOf(model, size), table, rb::c_api::ToContext({}, hooks));
    const Json facts = {{"rows", table.total_weighted_rows()},
                        {"columns", table.columns()},
                        {"has_models_columns", digest.has_models_columns},
                        {"rows_sha256", digest.hex}};
    Lend(facts.dump(), json);
  });
}
