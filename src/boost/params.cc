#include "src/boost/params.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>

#include "src/boost/lacking_params.h"
#include "src/boost/old_spellings.h"
#include "src/boost/unused_params.h"
#include "src/model/stored_params.h"
#include "src/objective/recipes.h"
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

void UpdateStrategy(Settings& settings, Params& params) {
  if (settings.Take("multi_strategy")) {
    params.has_vector_leaves = settings.TakeEither("multi_strategy", kScalarLeaves, kVectorLeaves);
  }
  if (params.projection_ratio == 1 || params.has_vector_leaves) return;
  Setting{"multi_projection_ratio", FloatText(params.projection_ratio)}.Require(
      "1, unless multi_strategy is ", kVectorLeaves);
}

// Those of a kind of tree that most trainings do without, and that is listed only if it is chosen.
void ParseTreeKinds(Settings& settings, Params& params) {
  params.dropout = DropoutParams::Parse(settings);
  params.tree.split.smoothing = CategorySmoothing::Parse(settings);
  params.samples_by_gradient = settings.TakeEither("sampling_method", "uniform", "gradient_based");
  params.projection_ratio = settings.TakeOr("multi_projection_ratio", "1").Fraction();
  UpdateStrategy(settings, params);
}

ParamTexts TreeKindTexts(const Params& params) {
  ParamTexts texts = params.tree.split.smoothing.Texts();
  if (params.dropout) std::ranges::copy(params.dropout->Texts(), std::back_inserter(texts));
  if (params.samples_by_gradient) texts.emplace_back("sampling_method", "gradient_based");
  if (params.has_vector_leaves) texts.emplace_back("multi_strategy", kVectorLeaves);
  if (params.projection_ratio < 1)
    texts.emplace_back("multi_projection_ratio", FloatText(params.projection_ratio));
  return texts;
}

// All but those that only say where and how loudly to train.
std::map<std::string, std::string> FixedTexts(const Params& params) {
  ParamTexts texts = params.ModelTexts();
  if (params.targets) texts.emplace_back("num_target", std::to_string(*params.targets));
  if (params.update) std::ranges::copy(params.update->Texts(), std::back_inserter(texts));
  return {texts.begin(), texts.end()};
}

// A schedule may pass its whole list of parameters again. Returns the notes on it.
std::string RequireRestated(const Params& params, const ParamTexts& changes) {
  const auto before = FixedTexts(params);
  const Params restated = ParseParams(changes, {before.begin(), before.end()});
  const auto after = FixedTexts(restated);
  const auto refuse = [](std::string_view name) {
    Reject("parameter '", name, "' cannot change once training has begun");
  };
  if (restated.objective.name != params.objective.name) refuse("objective");
  std::map<std::string, std::string> differing;
  std::ranges::set_symmetric_difference(before, after, std::inserter(differing, differing.end()));
  // One that was given comes first, as others may come and go with it.
  for (const auto& [name, text] : changes) {
    if (differing.contains(name)) refuse(name);
  }
  if (!differing.empty()) refuse(differing.begin()->first);
  const auto is_same = [](const Metric& a, const Metric& b) {
    return a.name == b.name && a.parameters == b.parameters;
  };
  for (const auto& [name, text] : changes) {
    if (name.ends_with("eval_metric") &&
        !std::ranges::equal(restated.metrics, params.metrics, is_same)) {
      refuse(name);
    }
    if (name == "device" && restated.device.cuda_ordinal != params.device.cuda_ordinal)
      refuse(name);
  }
  return restated.notes;
}

}  // namespace

ParamTexts Params::RoundTexts() const {
  ParamTexts texts = tree.Texts();
  texts.emplace_back("multi_strategy", has_vector_leaves ? kVectorLeaves : kScalarLeaves);
  return texts;
}

ParamTexts Params::ModelTexts() const {
  std::map<std::string, std::string> texts = objective.settings.values;
  texts.emplace("algorithm_version", std::to_string(algorithm.version));
  texts.emplace("objective", objective.name);
  texts.emplace("max_bin", std::to_string(max_bin));
  texts.emplace("num_parallel_tree", std::to_string(parallel_trees));
  texts.emplace("feature_order", NameOf(feature_order));
  if (!base_score.empty()) texts.emplace("base_score", Concat("[", FloatsText(base_score), "]"));
  for (const ParamTexts& part : {tree.Texts(), constraints.Texts(), TreeKindTexts(*this)}) {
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
  if (const auto version = settings.Take("algorithm_version")) {
    params.algorithm = kAlgorithms[version->Integer(1, kAlgorithms.size()) - 1];
  }
  const bool is_of_35 = params.algorithm.follows_xgboost_35;
  params.objective = ParseObjective(settings, is_of_35 ? Formulas::kOf35 : Formulas::kOf34);
  params.metrics = ParseMetrics(settings, params.objective);
  ParseTreeKinds(settings, params);
  params.tree.split.orders_without_penalties = is_of_35;
  // Whoever asks for smoothing wants the splits that it applies to.
  if (is_of_35 && !params.tree.split.smoothing.IsOn()) {
    params.tree.split.max_cat_to_onehot = std::numeric_limits<uint32_t>::max();
  }
  params.tree.Update(settings);
  params.constraints = Constraints::Parse(settings);
  params.update = UpdateParams::Parse(settings, params.constraints);
  if (params.update && params.dropout)
    Reject("process_type=update drops no trees; set rate_drop and one_drop to 0");
  if (const auto bins = settings.Take("max_bin")) params.max_bin = bins->Integer(2, kMaxSlots);
  if (const auto trees = settings.Take("num_parallel_tree")) {
    params.parallel_trees = trees->Integer(1, kMaxParallelTrees);
  }
  if (const auto count = settings.Take("num_target"))
    params.targets = count->Integer(1, kMaxOutputs);
  if (const auto order = settings.Take("feature_order")) {
    params.feature_order = ParseFeatureOrder(*order);
  }
  if (!settings.TakeOr("boost_from_average", "1").Flag()) settings.AddDefault("base_score", "0.5");
  if (const auto score = settings.Take("base_score")) params.base_score = score->Floats();
  if (const auto device = settings.Take("device")) params.device = ParseDevice(*device);
  if (const auto threads = settings.Take("nthread")) {
    params.threads = static_cast<int>(threads->Integer(-int64_t{kMaxThreads}, kMaxThreads));
  }
  if (const auto verbosity = settings.Take("verbosity")) {
    params.warnings = verbosity->Integer(0, 3) > 0;
  }
  params.keeps_category_order = settings.TakeEither("category_order", "sorted", "listed");
  const bool validates = settings.TakeOr("validate_parameters", "1").Flag();
  const std::string unused = TakeUnusedParams(settings, params.objective);
  if (validates && !unused.empty()) notes.push_back(unused);
  for (const std::string& note : notes) params.notes += (params.notes.empty() ? "" : "; ") + note;
  return params;
}

Params WithChanges(const Params& params, const ParamTexts& changes) {
  Settings settings(changes);
  Params changed = params;
  changed.tree.Update(settings);
  UpdateStrategy(settings, changed);
  const std::map<std::string, std::string>& of_loss = params.objective.settings.values;
  for (const auto& [name, text] : changed.tree.Texts()) {
    if (!of_loss.contains(name) || of_loss.at(name) == text) continue;
    Reject("parameter '", name, "' cannot change once training has begun, as ",
           params.objective.name, " uses it too");
  }
  changed.notes = settings.FirstUntaken() ? RequireRestated(changed, changes) : "";
  return changed;
}

void ReportNotes(const Params& params, const Context& context) {
  if (params.notes.empty() || !params.warnings) return;
  // A caller who cannot hear the warning would never learn of a misspelt name.
  if (!context.has_listener()) Reject(params.notes);
  context.Warn(params.notes);
}

}  // namespace reproboost
