#include "src/boost/starting_model.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "src/objective/intercept.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// Returns the number of outputs. A caller's own objective may read the labels as it likes.
size_t CheckLabels(const Params& params, const Dataset& dataset, GradientSource source) {
  dataset.RequireRows();
  const size_t targets = params.targets.value_or(dataset.targets());
  const size_t outputs = params.objective.Outputs(targets);
  if (source == GradientSource::kCaller) return outputs;
  if (dataset.targets() == 0) Reject("the training data has no label");
  if (targets != dataset.targets()) {
    Reject("num_target is ", targets, ", but there are ", dataset.targets(), " label column(s)");
  }
  params.objective.CheckLabels(dataset);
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

void RequireWritable(const Model& model) {
  for (const Tree& tree : model.trees) {
    if (tree.weight == 1 && tree.leaf_vectors.empty()) continue;
    Fail(ErrorKind::kUnsupported, "the model to continue has ",
         tree.weight != 1 ? "DART weights" : "vector leaves",
         ", which reproboost does not support");
  }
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

Model NewModel(const Params& params, const Dataset& dataset, GradientSource source) {
  const size_t outputs = CheckLabels(params, dataset, source);
  Model model;
  model.objective = params.objective.name;
  model.objective_settings = params.objective.settings;
  model.classes = params.objective.classes;
  model.schema = dataset.schema();
  model.feature_order = params.feature_order;
  model.parallel_trees = params.parallel_trees;
  model.base_score_is_fitted = params.base_score.empty();
  if (!params.base_score.empty()) {
    model.base_score = GivenBaseScore(params, outputs);
  } else if (source == GradientSource::kCaller) {
    model.base_score.assign(outputs, 0.5F);  // As in XGBoost.
  } else {
    model.base_score = FitBaseScore(params.objective, dataset);
  }
  return model;
}

ParamTexts ParamsOf(const Model& model) {
  ParamTexts texts(model.objective_settings.values.begin(), model.objective_settings.values.end());
  texts.emplace_back("objective", model.objective);
  texts.emplace_back("num_parallel_tree", std::to_string(model.parallel_trees));
  if (model.classes > 0) texts.emplace_back("num_class", std::to_string(model.classes));
  texts.emplace_back("feature_order", NameOf(model.feature_order));
  return texts;
}

Model ResumedModel(Model model, const Params& params, const Dataset& dataset,
                   GradientSource source) {
  RequireWritable(model);
  const auto require_same = [](const char* what, const auto& own, const auto& given) {
    if (own != given) Reject("the model to continue has ", what, " ", own, ", not ", given);
  };
  require_same("the objective", model.objective, params.objective.name);
  require_same("an output count of", model.outputs(), CheckLabels(params, dataset, source));
  require_same("num_parallel_tree", model.parallel_trees, params.parallel_trees);
  if (!params.base_score.empty()) {
    require_same("base_score", FloatsText(model.base_score),
                 FloatsText(GivenBaseScore(params, model.outputs())));
  }
  model.objective_settings = params.objective.settings;
  model.feature_order = params.feature_order;

  const Schema& data = dataset.schema();
  if (params.feature_order == FeatureOrder::kName && !model.schema.names.empty()) {
    ReorderColumns(model, data.names);
  }
  RequireSameColumns(model.schema, data);
  model.schema.names = data.names;
  if (!data.types.empty()) model.schema.types = data.types;
  for (size_t column = 0; column < data.dictionaries.size(); ++column) {
    if (data.dictionaries[column].empty()) continue;
    model.schema.dictionaries[column].Add(data.dictionaries[column]);
    CheckCategoryCount(data.Describe(column), model.schema.dictionaries[column].values.size());
  }
  return model;
}

}  // namespace reproboost
