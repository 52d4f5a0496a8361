#include "src/model/read_model.h"

#include <algorithm>
#include <string>
#include <vector>

#include "src/model/dictionary_format.h"
#include "src/model/read_tree.h"
#include "src/runtime/limits.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using Texts = std::map<std::string, std::string>;

constexpr std::string_view kInvalidModel = "not a valid XGBoost model";

// Older versions of XGBoost lack some.
size_t CountOrOne(const Json& params, const char* key, size_t limit) {
  return params.contains(key) ? CountInText(params, key, limit) : 1;
}

std::vector<float> ReadBaseScore(const std::string& text, size_t outputs) {
  std::vector<float> scores = ParseFloats(text).value_or(std::vector<float>());
  if (scores.size() == 1) scores.resize(outputs, scores.front());
  if (scores.size() != outputs)
    throw Malformed("base_score '", text, "' for ", outputs, " outputs");
  return scores;
}

void ReadTrees(const Json& ensemble, XgboostVersion writer, Model& model) {
  const Json::array_t& trees = ListAt(ensemble, "trees");
  const auto outputs = IntegersAt(ensemble, "tree_info", 0, std::ssize(model.base_score) - 1);
  const size_t count = CountInText(ensemble.at("gbtree_model_param"), "num_trees", SIZE_MAX);
  if (trees.size() != count || outputs.size() != count) {
    throw Malformed("num_trees is ", count, ", but it lists ", trees.size(), " trees and ",
                    outputs.size(), " of their outputs");
  }
  for (size_t index = 0; index < count; ++index) {
    model.trees.push_back(ReadingAs(Concat(kInvalidModel, ": tree ", index), [&] {
      if (trees[index].at("id") != index) throw Malformed("its id is not its place");
      Tree tree = ReadTree(trees[index], model.schema, writer);
      tree.output = static_cast<uint32_t>(outputs[index]);
      const auto& vectors = tree.leaf_vectors;
      if (!vectors.empty() && vectors.begin()->second.size() != model.outputs()) {
        throw Malformed("its leaves do not have a value for each output");
      }
      return tree;
    }));
  }
}

std::vector<size_t> ReadRoundStarts(const Json& ensemble, const Model& model) {
  std::vector<size_t> starts;
  if (ensemble.contains("iteration_indptr")) {
    const auto listed = IntegersAt(ensemble, "iteration_indptr", 0, std::ssize(model.trees));
    starts.assign(listed.begin(), listed.end());
  } else {
    const size_t step = model.outputs() * model.parallel_trees;
    for (size_t start = 0; start <= model.trees.size(); start += step) starts.push_back(start);
  }
  if (starts.empty() || starts.front() != 0 || starts.back() != model.trees.size() ||
      !std::ranges::is_sorted(starts)) {
    throw Malformed("its rounds do not add up to its trees");
  }
  return starts;
}

void ReadEnsemble(const Json& booster, XgboostVersion writer, Model& model) {
  const std::string name = booster.at("name");
  if (name != "gbtree" && name != "dart") {
    Fail(ErrorKind::kUnsupported, "the model's booster is ", name, "; only tree models are read");
  }
  const Json& ensemble = (name == "dart" ? booster.at("gbtree") : booster).at("model");
  ReadDictionaries(ensemble, model);
  model.parallel_trees =
      CountOrOne(ensemble.at("gbtree_model_param"), "num_parallel_tree", kMaxParallelTrees);
  if (model.parallel_trees == 0) throw Malformed("num_parallel_tree is 0");
  ReadTrees(ensemble, writer, model);
  model.round_starts = ReadRoundStarts(ensemble, model);

  // Beside the ensemble up to XGBoost 3.3, whatever the booster's name, and inside it from 3.4.
  const Json& dart = booster.contains("weight_drop") ? booster : ensemble;
  if (!dart.contains("weight_drop")) return;
  const Json::array_t& weights = ListAt(dart, "weight_drop");
  for (size_t index = 0; index < std::min(weights.size(), model.trees.size()); ++index) {
    model.trees[index].weight = weights[index];
  }
}

void ReadObjective(const Json& objective, Model& model) {
  model.objective = objective.at("name");
  for (const auto& [key, section] : objective.items()) {
    if (section.is_object()) model.objective_settings = {key, section.get<Texts>()};
  }
  for (size_t side = 0; side < kPositionBiasKeys.size(); ++side) {
    if (!objective.contains(kPositionBiasKeys[side])) continue;
    for (const Json& bias : ListAt(objective, kPositionBiasKeys[side]))
      model.position_bias[side].push_back(bias);
  }
}

void ReadFeatures(const Json& learner, Model& model) {
  Schema& schema = model.schema;
  schema.names = learner.value("feature_names", std::vector<std::string>());
  schema.types = learner.value("feature_types", std::vector<std::string>());
  for (const size_t size : {schema.names.size(), schema.types.size()}) {
    if (size == 0 || size == schema.columns) continue;
    throw Malformed(size, " names or types for ", schema.columns, " features");
  }
  if (const auto order = model.attributes.extract(std::string(kFeatureOrderAttribute))) {
    if (order.mapped() != NameOf(FeatureOrder::kName)) {
      throw Malformed("the feature order '", order.mapped(), "' is unknown");
    }
    model.feature_order = FeatureOrder::kName;
  }
}

XgboostVersion ReadVersion(const Json& document) {
  const auto numbers = IntegersAt(document, "version", 0, INT32_MAX);
  if (numbers.size() != 3) throw Malformed("its version does not have three numbers");
  return {numbers[0], numbers[1]};
}

Model ReadLearner(const Json& document) {
  const Json& learner = document.at("learner");
  const Json& params = learner.at("learner_model_param");
  Model model;
  ReadObjective(learner.at("objective"), model);
  model.attributes = learner.value("attributes", Texts());
  // Columns without names take no memory here, so a stock model may have any number.
  model.schema.columns = CountInText(params, "num_feature", UINT32_MAX);
  ReadFeatures(learner, model);
  model.classes = CountInText(params, "num_class", kMaxOutputs);
  const size_t targets = CountOrOne(params, "num_target", kMaxOutputs);
  model.base_score = ReadBaseScore(params.at("base_score").get<std::string>(),
                                   std::max({model.classes, targets, size_t{1}}));
  model.base_score_is_fitted = params.value("boost_from_average", "1") != "0";
  ReadEnsemble(learner.at("gradient_booster"), ReadVersion(document), model);
  return model;
}

}  // namespace

Model ReadModel(std::string_view ubjson) {
  return ReadingAs(kInvalidModel, [&] { return ReadLearner(Document::OfUbjson(ubjson).root()); });
}

void CheckJsonModel(std::string_view json) {
  ReadingAs(kInvalidModel, [&] { ReadLearner(Document::OutlineOfXgboostJson(json).root()); });
}

}  // namespace reproboost
