#include "src/model/read_model.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "src/model/dictionary_format.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using Json = nlohmann::json;
using Texts = std::map<std::string, std::string>;

template <typename... Parts>
[[noreturn]] void RejectModel(const Parts&... parts) {
  Reject("not a valid XGBoost model: ", parts...);
}

// XGBoost keeps its parameters as text.
size_t Count(const Json& json) {
  const std::optional<uint32_t> count = ParseNumber<uint32_t>(json.get<std::string>());
  if (!count) RejectModel(json, " is not a count");
  return *count;
}

std::vector<float> ReadBaseScore(const std::string& text, size_t outputs) {
  std::vector<float> scores = ParseFloats(text).value_or(std::vector<float>());
  if (scores.size() == 1) scores.resize(outputs, scores.front());
  if (scores.size() != outputs) RejectModel("base_score '", text, "' for ", outputs, " outputs");
  return scores;
}

void ReadCategories(const Json& json, const Schema& schema, Tree& tree) {
  const Json& nodes = json.at("categories_nodes");
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int32_t id = nodes[i];
    const Dictionary& dictionary = schema.DictionaryOf(tree.nodes.at(id).feature);
    const size_t codes = dictionary.empty() ? kMaxCategories : dictionary.values.size();
    const size_t first = json.at("categories_segments").at(i);
    const size_t count = json.at("categories_sizes").at(i);
    std::vector<CategoryCode>& right = tree.right_categories[id];
    for (size_t k = 0; k < count; ++k) {
      const size_t code = json.at("categories").at(first + k);
      if (code >= codes) RejectModel("node ", id, " splits on the unknown category ", code);
      right.push_back(static_cast<CategoryCode>(code));
    }
    std::ranges::sort(right);
  }
}

// In a tree with vector leaves, a leaf's right child is its place among the vectors.
void ReadLeafVectors(const Json& weights, size_t length, Tree& tree) {
  for (size_t id = 0; id < tree.nodes.size(); ++id) {
    TreeNode& node = tree.nodes[id];
    if (!node.is_leaf()) continue;
    const size_t first = static_cast<size_t>(std::exchange(node.right, kNoNode)) * length;
    std::vector<float>& leaf = tree.leaf_vectors[static_cast<int32_t>(id)];
    for (size_t k = 0; k < length; ++k) leaf.push_back(weights.at(first + k));
  }
}

// Sets the parents, and so finds any node that two paths reach.
void LinkParents(std::vector<TreeNode>& nodes) {
  if (nodes.empty()) RejectModel("a tree has no nodes");
  std::vector<int32_t> pending = {0};
  while (!pending.empty()) {
    const int32_t id = pending.back();
    pending.pop_back();
    if (nodes[id].is_leaf()) continue;
    for (const int32_t child : {nodes[id].left, nodes[id].right}) {
      if (child <= 0 || std::cmp_greater_equal(child, nodes.size()) ||
          nodes[child].parent != kNoNode) {
        RejectModel("node ", id, " has the child ", child, ", which is absent or already taken");
      }
      nodes[child].parent = id;
      pending.push_back(child);
    }
  }
}

// Pruning leaves nodes behind that no path reaches.
void DropUnreachable(Tree& tree) {
  std::vector<int32_t> new_ids(tree.nodes.size(), kNoNode);
  Tree kept;
  for (int32_t id = 0; std::cmp_less(id, tree.nodes.size()); ++id) {
    if (id != 0 && tree.nodes[id].parent == kNoNode) continue;
    new_ids[id] = static_cast<int32_t>(kept.nodes.size());
    kept.nodes.push_back(tree.nodes[id]);
    if (auto codes = tree.right_categories.extract(id)) {
      kept.right_categories[new_ids[id]] = std::move(codes.mapped());
    }
    if (auto leaf = tree.leaf_vectors.extract(id)) {
      kept.leaf_vectors[new_ids[id]] = std::move(leaf.mapped());
    }
  }
  for (TreeNode& node : kept.nodes) {
    if (node.is_leaf()) node.right = kNoNode;
    for (int32_t* link : {&node.parent, &node.left, &node.right}) {
      if (*link != kNoNode) *link = new_ids[*link];
    }
  }
  tree = std::move(kept);
}

Tree ReadTree(const Json& json, const Schema& schema) {
  Tree tree;
  tree.nodes.resize(json.at("left_children").size());
  const auto column = [&](const char* key, auto assign) {
    const Json& values = json.at(key);
    for (size_t id = 0; id < tree.nodes.size(); ++id) assign(tree.nodes[id], values.at(id));
  };
  column("left_children", [](TreeNode& node, int32_t left) { node.left = left; });
  column("right_children", [](TreeNode& node, int32_t right) { node.right = right; });
  column("split_indices", [](TreeNode& node, uint32_t feature) { node.feature = feature; });
  column("split_conditions", [](TreeNode& node, float value) { node.value = value; });
  column("default_left", [](TreeNode& node, int left) { node.missing_left = left != 0; });
  LinkParents(tree.nodes);
  ReadCategories(json, schema, tree);
  const size_t leaf_length = Count(json.at("tree_param").at("size_leaf_vector"));
  if (leaf_length > 1) {
    ReadLeafVectors(json.at("leaf_weights"), leaf_length, tree);
  } else {
    column("loss_changes", [](TreeNode& node, float gain) { node.gain = gain; });
    column("sum_hessian", [](TreeNode& node, float hessian) { node.hessian = hessian; });
    column("base_weights", [](TreeNode& node, float weight) { node.base_weight = weight; });
  }
  DropUnreachable(tree);
  for (const TreeNode& node : tree.nodes) {
    if (!node.is_leaf() && node.feature >= schema.columns) {
      RejectModel("a tree splits on feature ", node.feature, ", of ", schema.columns);
    }
  }
  return tree;
}

void ReadEnsemble(const Json& booster, Model& model) {
  const std::string name = booster.at("name");
  if (name != "gbtree" && name != "dart") {
    Fail(ErrorKind::kUnsupported, "the model's booster is ", name, "; only tree models are read");
  }
  const Json& ensemble = (name == "dart" ? booster.at("gbtree") : booster).at("model");
  const Json& dart = name == "dart" ? booster : ensemble;
  model.schema.dictionaries = ReadDictionaries(ensemble);
  model.parallel_trees = Count(ensemble.at("gbtree_model_param").at("num_parallel_tree"));
  for (const Json& json : ensemble.at("trees")) {
    const size_t index = model.trees.size();
    Tree& tree = model.trees.emplace_back(ReadTree(json, model.schema));
    tree.output = ensemble.at("tree_info").at(index);
    if (tree.output >= model.outputs()) RejectModel("tree ", index, " has no such output");
    if (dart.contains("weight_drop") && index < dart.at("weight_drop").size()) {
      tree.weight = dart.at("weight_drop").at(index);
    }
  }
  model.round_starts = ensemble.at("iteration_indptr").get<std::vector<size_t>>();
  const std::vector<size_t>& starts = model.round_starts;
  if (starts.empty() || starts.front() != 0 || starts.back() != model.trees.size() ||
      !std::ranges::is_sorted(starts)) {
    RejectModel("its rounds do not add up to its trees");
  }
}

void ReadObjective(const Json& objective, Model& model) {
  model.objective = objective.at("name");
  for (const auto& [key, section] : objective.items()) {
    if (section.is_object()) model.objective_settings = {key, section.get<Texts>()};
  }
}

void ReadFeatures(const Json& learner, Model& model) {
  Schema& schema = model.schema;
  schema.names = learner.value("feature_names", std::vector<std::string>());
  schema.types = learner.value("feature_types", std::vector<std::string>());
  for (const size_t size : {schema.names.size(), schema.types.size()}) {
    if (size != 0 && size != schema.columns)
      RejectModel(size, " names or types for ", schema.columns, " features");
  }
  if (const auto order = model.attributes.extract(std::string(kFeatureOrderAttribute))) {
    if (order.mapped() != "name")
      RejectModel("the feature order '", order.mapped(), "' is unknown");
    model.feature_order = FeatureOrder::kName;
  }
}

Model ReadLearner(const Json& learner) {
  const Json& params = learner.at("learner_model_param");
  Model model;
  ReadObjective(learner.at("objective"), model);
  model.attributes = learner.value("attributes", Texts());
  model.schema.columns = Count(params.at("num_feature"));
  ReadFeatures(learner, model);
  model.classes = Count(params.at("num_class"));
  const size_t outputs = std::max({model.classes, Count(params.at("num_target")), size_t{1}});
  model.base_score = ReadBaseScore(params.at("base_score").get<std::string>(), outputs);
  model.base_score_is_fitted = params.value("boost_from_average", "1") != "0";
  ReadEnsemble(learner.at("gradient_booster"), model);
  return model;
}

}  // namespace

Model ReadModel(std::string_view ubjson) {
  try {
    return ReadLearner(Json::from_ubjson(ubjson).at("learner"));
  } catch (const Json::exception& error) {
    RejectModel(error.what());
  } catch (const std::out_of_range& error) {
    RejectModel("an index is out of range: ", error.what());
  }
}

}  // namespace reproboost
