#include "src/boost/starting_model.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "src/model/manifest.h"
#include "src/objective/intercept.h"
#include "src/predict/matching_columns.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// Its exp is 0 in float32, and unlike log(0) a leaf can hold it.
constexpr float kMarginOfZero = -128;

// Returns the number of outputs. A caller's own objective may read the labels as it likes.
size_t CheckLabels(const Params& params, LabelPasses& labels, GradientSource source) {
  const RowData& dataset = labels.data();
  dataset.RequireRows();
  const size_t targets = params.targets.value_or(dataset.targets());
  const size_t outputs = params.objective.Outputs(targets);
  if (source == GradientSource::kCaller) return outputs;
  if (params.objective.ReadsBounds()) {
    if (dataset.fields().bounds != 0) return outputs;
    Reject(params.objective.name,
           " needs label_lower_bound and label_upper_bound; for an exact time, give it as both");
  }
  if (dataset.targets() == 0) Reject("the training data has no label");
  if (targets != dataset.targets()) {
    Reject("num_target is ", targets, ", but there are ", dataset.targets(), " label column(s)");
  }
  params.objective.CheckLabels(labels);
  return outputs;
}

std::vector<float> GivenBaseScore(const Params& params, size_t outputs) {
  std::vector<float> scores = params.base_score;
  if (scores.size() == 1) scores.resize(outputs, scores.front());
  if (scores.size() != outputs) {
    Reject("parameter 'base_score' has ", scores.size(),
           " numbers, but must be one number, or one for each of the model's ", outputs,
           " output(s)");
  }
  return scores;
}

std::vector<float> WantedBaseScore(const Params& params, LabelPasses& labels, GradientSource source,
                                   size_t outputs) {
  if (!params.base_score.empty()) return GivenBaseScore(params, outputs);
  if (source == GradientSource::kCaller) return std::vector(outputs, 0.5F);  // As in XGBoost.
  return FitBaseScore(params.objective, labels);
}

std::vector<float> AsStored(const Params& params, std::vector<float> scores) {
  if (!params.algorithm.bounds_stored_intercept) return scores;
  for (float& score : scores) score = params.objective.StorableScore(score);
  return scores;
}

// Does nothing unless the names are the same ones.
void ReorderColumns(Model& model, const std::vector<std::string>& names) {
  const Schema before = model.schema;
  const std::vector<Category> old_names(before.names.begin(), before.names.end());
  const auto places = FindCodes(old_names, std::vector<Category>(names.begin(), names.end()));
  if (names.size() != before.columns ||
      std::ranges::count(places, std::optional<CategoryCode>()) != 0)
    return;
  if (!before.dictionaries.empty()) model.schema.dictionaries.resize(before.columns);
  for (size_t column = 0; column < places.size(); ++column) {
    const size_t place = places[column].value_or(0);
    model.schema.names[place] = before.names[column];
    if (!before.types.empty()) model.schema.types[place] = before.types[column];
    if (!before.dictionaries.empty())
      model.schema.dictionaries[place] = before.DictionaryOf(column);
  }
  for (Tree& tree : model.trees) {
    for (TreeNode& node : tree.nodes) {
      if (!node.is_leaf()) node.feature = places.at(node.feature).value_or(0);
    }
  }
}

}  // namespace

Model NewModel(const Params& params, const Dataset& dataset, LabelPasses& labels,
               GradientSource source) {
  const size_t outputs = CheckLabels(params, labels, source);
  Model model;
  model.objective = params.objective.name;
  model.objective_settings = params.objective.settings;
  model.classes = params.objective.classes;
  // Workers may hold their rows in different containers, which differ in this.
  const bool keeps_order = dataset.workers().Min(params.keeps_category_order ? 1 : 0) == 1;
  model.schema = keeps_order ? dataset.SchemaAsListed() : dataset.schema();
  model.feature_order = params.feature_order;
  model.parallel_trees = params.parallel_trees;
  model.base_score_is_fitted = params.base_score.empty();
  model.base_score = AsStored(params, WantedBaseScore(params, labels, source, outputs));
  return model;
}

bool MayCarryIntercept(const Model& model, const Params& params) {
  return params.algorithm.bounds_stored_intercept && params.objective.link == Link::kExp &&
         std::ranges::count(model.base_score, params.objective.StorableScore(0)) != 0;
}

std::vector<float> CarriedMargins(const Model& model, const Params& params, LabelPasses& labels,
                                  GradientSource source) {
  const Objective& objective = params.objective;
  // Base margins stand in for the whole intercept, and a caller's objective sees the stored one.
  if (!MayCarryIntercept(model, params) || !model.trees.empty() ||
      labels.data().margin_columns() != 0 || source == GradientSource::kCaller) {
    return {};
  }
  if (params.base_score.empty() && !model.base_score_is_fitted) return {};
  const std::vector<float> wanted = WantedBaseScore(params, labels, source, model.outputs());
  std::vector<float> carried(model.outputs());
  for (size_t output = 0; output < carried.size(); ++output) {
    const float stored = model.base_score[output];
    // From a given base_score of 0 there would be no hessian, and nothing would ever be learnt.
    const bool is_stuck = wanted[output] == 0 && !params.base_score.empty();
    if (is_stuck || stored != objective.StorableScore(wanted[output])) continue;
    carried[output] =
        std::max(objective.MarginOf(wanted[output]), kMarginOfZero) - objective.MarginOf(stored);
  }
  return carried;
}

Model ResumedModel(Model model, const Params& params, const Dataset& dataset, LabelPasses& labels,
                   GradientSource source) {
  const auto require_same = [](const char* what, const auto& own, const auto& given) {
    if (own != given) Reject("the model to continue has ", what, " ", own, ", not ", given);
  };
  require_same("the objective", model.objective, params.objective.name);
  require_same("an output count of", model.outputs(), CheckLabels(params, labels, source));
  require_same("num_parallel_tree", model.parallel_trees, params.parallel_trees);
  if (!params.base_score.empty()) {
    const std::vector<float> given = GivenBaseScore(params, model.outputs());
    if (AsStored(params, given) != model.base_score) {
      require_same("base_score", FloatsText(model.base_score), FloatsText(given));
    }
  }
  model.objective_settings = params.objective.settings;
  model.feature_order = params.feature_order;

  // Without trees, a file of ours does not say it.
  if (const auto manifest = model.trees.empty() ? ManifestOf(model) : std::nullopt) {
    model.base_score_is_fitted = !manifest->runs.front().params.contains("base_score");
  }
  const Schema& data = dataset.schema();
  if (params.feature_order == FeatureOrder::kName && !model.schema.names.empty()) {
    ReorderColumns(model, data.names);
  }
  RequireSameColumns(model, dataset);
  model.schema.names = data.names;
  if (!data.types.empty()) model.schema.types = data.types;
  for (size_t column = 0; column < data.dictionaries.size(); ++column) {
    if (data.dictionaries[column].empty()) continue;
    model.schema.dictionaries.resize(data.columns);
    model.schema.dictionaries[column].Add(data.dictionaries[column]);
    CheckCategoryCount(data.Describe(column), model.schema.dictionaries[column].values.size());
  }
  return model;
}

}  // namespace reproboost
