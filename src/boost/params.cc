#include "src/boost/params.h"

#include <cstdint>
#include <map>
#include <string>

#include "src/boost/lacking_params.h"
#include "src/boost/old_spellings.h"
#include "src/boost/unused_params.h"
#include "src/runtime/error.h"
#include "src/runtime/limits.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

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
  std::vector<std::string> notes;
  Settings settings(InTodaysSpelling(texts, notes));
  for (const auto& [name, text] : inherited) settings.AddDefault(name, text);
  RefuseWhatIsLacking(settings);

  Params params;
  params.objective = ParseObjective(settings);
  params.metrics = ParseMetrics(settings, params.objective);
  params.tree.Update(settings);
  params.constraints = Constraints::Parse(settings);
  params.update = UpdateParams::Parse(settings, params.constraints);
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
  if (const auto order = settings.Take("category_order")) {
    if (order->text != "sorted" && order->text != "listed") order->Require("sorted or listed");
    params.keeps_category_order = order->text == "listed";
  }
  const bool validates = settings.TakeOr("validate_parameters", "1").Flag();
  const std::string unused = TakeUnusedParams(settings, params.objective);
  if (validates && !unused.empty()) notes.push_back(unused);
  for (const std::string& note : notes) params.notes += (params.notes.empty() ? "" : "; ") + note;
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
