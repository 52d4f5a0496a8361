#include "src/boost/inherited_params.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "src/model/stored_params.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

Params ParsedUnder(const Run& run, ParamMap texts) {
  if (run.algorithm > kAlgorithms.size()) {
    Fail(ErrorKind::kUnsupported, "the model was trained with algorithm version ", run.algorithm,
         ", and this reproboost has up to ", kAlgorithms.size(), "; upgrade reproboost");
  }
  texts["algorithm_version"] = std::to_string(run.algorithm);
  Params params = ParseParams({texts.begin(), texts.end()});
  if (!params.notes.empty()) {
    Fail(ErrorKind::kInvalidModel, "the model's manifest is damaged: ", params.notes);
  }
  return params;
}

// An XGBoost that does not store one of the objective's settings drops it from a file, and one that
// does then fills in the default. Only another value can be somebody's choice.
bool IsDefaultSetting(const Model& model, const std::string& name) {
  const auto& in_file = model.objective_settings.values;
  if (!in_file.contains(name) || name == "num_class" || name.ends_with("ile_alpha")) return false;
  const auto defaults = ParseParams({{"objective", model.objective}}).objective.settings.values;
  return defaults.contains(name) && Setting{name, in_file.at(name)}.Means(defaults.at(name));
}

// As they stood for the model's last round.
ParamTexts LatestTexts(const Run& run, const Model& model, const Schema& table) {
  Params params = ParsedUnder(run, run.ParamsAt(model.rounds()));
  // Once there are trees, the model's own intercept is all that counts.
  if (!model.trees.empty()) params.base_score.clear();
  // A table that does not fit is refused later, with the reason.
  const bool fits = table.columns == model.schema.columns &&
                    (params.feature_order == FeatureOrder::kPosition || !table.names.empty());
  params.constraints = fits ? ForColumnsOf(table, params).constraints : Constraints();
  ParamTexts texts = params.ModelTexts();
  if (params.targets) texts.emplace_back("num_target", std::to_string(*params.targets));
  return texts;
}

}  // namespace

Params RecordedParams(const Run& run) {
  ParamMap texts = run.params;
  if (run.update) texts.insert(run.update->params.begin(), run.update->params.end());
  return ParsedUnder(run, texts);
}

Params ForColumnsOf(const Schema& table, Params params) {
  const std::vector<uint32_t> positions = table.Ranks(FeatureOrder::kPosition);
  params.constraints =
      params.constraints.Moved(ByRank<uint32_t>(positions, table.Ranks(params.feature_order)));
  return params;
}

ParamTexts InheritedParams(const Model& model, const Schema& table, const ParamTexts& overrides) {
  const std::optional<Manifest> manifest = ManifestOf(model);
  const Run* last = manifest ? manifest->LastOfOurs() : nullptr;
  ParamTexts texts = ParamsOf(model);
  if (last != nullptr) {
    std::erase_if(texts, [&](const auto& param) { return IsDefaultSetting(model, param.first); });
  }
  texts.insert(texts.end(), overrides.begin(), overrides.end());
  if (last != nullptr)
    std::ranges::copy(LatestTexts(*last, model, table), std::back_inserter(texts));
  return texts;
}

}  // namespace reproboost
