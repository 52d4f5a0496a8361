#include "src/boost/params.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "src/boost/lacking_params.h"
#include "src/runtime/error.h"
#include "src/runtime/limits.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

void RefuseWhatIsLacking(Settings& settings) {
  for (const auto& [name, neutral_value] : LackingParams()) {
    const std::optional<Setting> given = settings.Take(std::string(name));
    if (!given || (!neutral_value.empty() && given->Means(neutral_value))) continue;
    given->Refuse(neutral_value.empty() ? "remove it" : Concat("use ", neutral_value));
  }
  if (const auto method = settings.Take("tree_method")) {
    if (method->text != "hist" && method->text != "auto") method->Refuse("use hist");
  }
  for (const Setting& metric : settings.TakeAll("eval_metric")) {
    std::string name = metric.text.substr(0, metric.text.find('@'));
    if (name.ends_with('-')) name.pop_back();
    if (std::ranges::count(LackingMetrics(), name) != 0) {
      metric.Refuse("use custom_metric, or one of " + Listed(MetricNames()));
    }
  }
}

void RefuseLackingObjective(Settings& settings) {
  const auto objective = settings.Take("objective");
  if (objective && std::ranges::count(LackingObjectives(), objective->text) != 0) {
    objective->Refuse("use one of " + Listed(ObjectiveNames()));
  }
}

void RejectRest(Settings& settings, const Objective& objective) {
  while (const std::optional<Setting> left = settings.FirstUntaken()) {
    if (left->name == "use_label_encoder" || left->name == "silent") {
      Reject("parameter '", left->name, "' is obsolete, and XGBoost ignores it; remove it");
    }
    if (!IsParamOfSomeObjective(left->name)) {
      Reject("unknown parameter '", left->name, "'; check its spelling");
    }
    if (left->name != "scale_pos_weight" || !left->Means("1")) {
      left->Require("left out, as ", objective.name, " does not use it");
    }
    settings.Take(left->name);
  }
}

DeviceChoice ParseDevice(const Setting& setting) {
  if (setting.text == "cpu") return {};
  const size_t colon = setting.text.find(':');
  const std::string kind = setting.text.substr(0, colon);
  const std::optional<int> ordinal =
      colon == std::string::npos ? 0 : ParseNumber<int>(setting.text.substr(colon + 1));
  if ((kind != "cuda" && kind != "gpu") || !ordinal || *ordinal < 0) {
    setting.Require("cpu, cuda or cuda:N");
  }
  return {ordinal};
}

FeatureOrder ParseFeatureOrder(const Setting& setting) {
  for (const FeatureOrder order : {FeatureOrder::kPosition, FeatureOrder::kName}) {
    if (setting.text == NameOf(order)) return order;
  }
  setting.Require("position or name");
}

}  // namespace

ParamTexts Params::ModelTexts() const {
  std::map<std::string, std::string> texts = objective.settings.values;
  texts.emplace("algorithm_version", std::to_string(algorithm.version));
  texts.emplace("objective", objective.name);
  texts.emplace("max_bin", std::to_string(max_bin));
  texts.emplace("num_parallel_tree", std::to_string(parallel_trees));
  texts.emplace("feature_order", NameOf(feature_order));
  if (!base_score.empty()) texts.emplace("base_score", Concat("[", FloatsText(base_score), "]"));
  for (const ParamTexts& part : {tree.Texts(), constraints.Texts()}) {
    texts.insert(part.begin(), part.end());
  }
  return {texts.begin(), texts.end()};
}

Params ParseParams(const ParamTexts& texts, const ParamTexts& inherited) {
  Settings settings(texts);
  for (const auto& [name, text] : inherited) settings.AddDefault(name, text);
  RefuseLackingObjective(settings);
  RefuseWhatIsLacking(settings);

  Params params;
  params.objective = ParseObjective(settings);
  params.metrics = ParseMetrics(settings, params.objective);
  params.tree.Update(settings);
  params.constraints = Constraints::Parse(settings);
  if (const auto bins = settings.Take("max_bin")) params.max_bin = bins->Integer(2, kMaxSlots);
  if (const auto trees = settings.Take("num_parallel_tree")) {
    params.parallel_trees = trees->Integer(1, kMaxParallelTrees);
  }
  if (const auto count = settings.Take("num_target"))
    params.targets = count->Integer(1, kMaxOutputs);
  if (const auto order = settings.Take("feature_order")) {
    params.feature_order = ParseFeatureOrder(*order);
  }
  if (const auto version = settings.Take("algorithm_version")) {
    params.algorithm = kAlgorithms[version->Integer(1, kAlgorithms.size()) - 1];
  }
  if (const auto score = settings.Take("base_score")) params.base_score = score->Floats();
  if (const auto device = settings.Take("device")) params.device = ParseDevice(*device);
  if (const auto threads = settings.Take("nthread")) {
    params.threads = static_cast<int>(threads->Integer(-int64_t{kMaxThreads}, kMaxThreads));
  }
  if (const auto verbosity = settings.Take("verbosity")) {
    params.warnings = verbosity->Integer(0, 3) > 0;
  }
  RejectRest(settings, params.objective);
  return params;
}

TreeParams WithChanges(const Params& params, const ParamTexts& changes) {
  Settings settings(changes);
  TreeParams changed = params.tree;
  changed.Update(settings);
  if (const std::optional<Setting> left = settings.FirstUntaken()) {
    Reject("parameter '", left->name, "' cannot be set once training has begun");
  }
  const std::map<std::string, std::string>& of_loss = params.objective.settings.values;
  for (const auto& [name, text] : changed.Texts()) {
    if (!of_loss.contains(name) || of_loss.at(name) == text) continue;
    Reject("parameter '", name, "' cannot change once training has begun, as ",
           params.objective.name, " uses it too");
  }
  return changed;
}

}  // namespace reproboost
