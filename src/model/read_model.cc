#include "src/model/read_model.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using Json = nlohmann::json;
using Dictionary = std::vector<Category>;  // By code; empty if the feature has none.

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

Dictionary ReadDictionary(const Json& column) {
  Dictionary dictionary;
  const auto values = column.at("values").get<std::vector<int64_t>>();
  if (column.contains("offsets")) {
    const auto offsets = column.at("offsets").get<std::vector<size_t>>();
    const std::string bytes(values.begin(), values.end());
    for (size_t i = 0; i + 1 < offsets.size(); ++i) {
      dictionary.emplace_back(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]));
    }
    return dictionary;
  }
  // UBJSON lacks these two types, so their bits are stored as signed numbers.
  constexpr int kUInt16 = 12;
  constexpr int kUInt32 = 14;
  const int type = column.at("type");
  int64_t mask = -1;
  if (type == kUInt16) mask = 0xFFFF;
  if (type == kUInt32) mask = 0xFFFFFFFF;
  for (const int64_t value : values) dictionary.emplace_back(value & mask);
  return dictionary;
}

void ReadCategories(const Json& json, const std::vector<Dictionary>& dictionaries, Tree& tree) {
  const Json& nodes = json.at("categories_nodes");
  for (size_t i = 0; i < nodes.size(); ++i) {
    const int32_t id = nodes[i];
    const uint32_t feature = tree.nodes.at(id).feature;
    const bool by_value = feature < dictionaries.size() && !dictionaries[feature].empty();
    const size_t first = json.at("categories_segments").at(i);
    const size_t count = json.at("categories_sizes").at(i);
    std::vector<Category>& right = tree.right_categories[id];
    for (size_t k = 0; k < count; ++k) {
      const int64_t code = json.at("categories").at(first + k);
      right.push_back(by_value ? dictionaries[feature].at(code) : Category(code));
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

Tree ReadTree(const Json& json, const std::vector<Dictionary>& dictionaries) {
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
  ReadCategories(json, dictionaries, tree);
  const size_t leaf_length = Count(json.at("tree_param").at("size_leaf_vector"));
  if (leaf_length > 1) ReadLeafVectors(json.at("leaf_weights"), leaf_length, tree);
  return tree;
}

std::vector<Tree> ReadTrees(const Json& booster) {
  const std::string name = booster.at("name");
  if (name != "gbtree" && name != "dart") {
    Fail(ErrorKind::kUnsupported, "the model's booster is ", name, "; only tree models are read");
  }
  const Json& ensemble = (name == "dart" ? booster.at("gbtree") : booster).at("model");
  const Json& dart = name == "dart" ? booster : ensemble;

  std::vector<Dictionary> dictionaries;
  if (ensemble.contains("cats")) {
    for (const Json& column : ensemble.at("cats").at("enc")) {
      dictionaries.push_back(ReadDictionary(column));
    }
  }
  std::vector<Tree> trees;
  for (const Json& json : ensemble.at("trees")) {
    Tree tree = ReadTree(json, dictionaries);
    tree.output = ensemble.at("tree_info").at(trees.size());
    if (dart.contains("weight_drop") && trees.size() < dart.at("weight_drop").size()) {
      tree.weight = dart.at("weight_drop").at(trees.size());
    }
    trees.push_back(std::move(tree));
  }
  return trees;
}

Model ReadLearner(const Json& learner) {
  const Json& params = learner.at("learner_model_param");
  Model model;
  model.objective = learner.at("objective").at("name");
  model.features = Count(params.at("num_feature"));
  model.classes = Count(params.at("num_class"));
  const size_t outputs = std::max({model.classes, Count(params.at("num_target")), size_t{1}});
  model.base_score = ReadBaseScore(params.at("base_score").get<std::string>(), outputs);
  model.trees = ReadTrees(learner.at("gradient_booster"));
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
