#include "src/model/read_tree.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "src/model/unreachable_nodes.h"
#include "src/runtime/limits.h"

namespace reproboost {
namespace {

constexpr int64_t kMaxIndex = std::numeric_limits<int32_t>::max();

// Calls assign(node, value) for a list that has a value for each node.
template <typename Values, typename Assign>
void ReadByNode(const char* key, const Values& values, Tree& tree, Assign assign) {
  if (values.size() != tree.nodes.size()) {
    throw Malformed(key, " has ", values.size(), " entries for ", tree.nodes.size(), " nodes");
  }
  for (size_t id = 0; id < values.size(); ++id) assign(tree.nodes[id], values[id]);
}

template <typename Field>
void ReadIntegers(const Json& json, const char* key, int64_t lowest, int64_t highest,
                  Field TreeNode::* field, Tree& tree) {
  ReadByNode(key, IntegersAt(json, key, lowest, highest), tree,
             [=](TreeNode& node, int64_t value) { node.*field = static_cast<Field>(value); });
}

void ReadFloats(const Json& json, const char* key, float TreeNode::* field, Tree& tree) {
  ReadByNode(key, ListAt(json, key), tree,
             [=](TreeNode& node, float value) { node.*field = value; });
}

// Sets the parents, and so finds any node that two paths reach.
void LinkParents(std::vector<TreeNode>& nodes) {
  std::vector<std::pair<int32_t, size_t>> pending = {{0, 0}};
  while (!pending.empty()) {
    const auto [id, depth] = pending.back();
    pending.pop_back();
    if (nodes[id].is_leaf()) continue;
    if (depth == kMaxDepth) throw Malformed("it is deeper than the limit of ", kMaxDepth);
    for (const int32_t child : {nodes[id].left, nodes[id].right}) {
      if (child <= 0 || std::cmp_greater_equal(child, nodes.size()) ||
          nodes[child].parent != kNoNode) {
        throw Malformed("node ", id, " has the child ", child,
                        ", which is absent or already taken");
      }
      nodes[child].parent = id;
      pending.emplace_back(child, depth + 1);
    }
  }
}

void CheckStatedParents(const Json& json, Tree& tree) {
  const auto check = [&](const TreeNode& node, int64_t stated) {
    const auto id = &node - tree.nodes.data();
    const bool exists = stated >= 0 && stated < std::ssize(tree.nodes);
    const bool is_none = stated == kNoNode || stated == kMaxIndex;
    const bool is_right = node.parent == kNoNode ? exists : stated == node.parent;
    if (id == 0 ? !is_none : !is_right) throw Malformed("node ", id, " has the wrong parent");
  };
  ReadByNode("parents", IntegersAt(json, "parents", kNoNode, kMaxIndex), tree, check);
}

// XGBoost before 3.2 follows such a link, and may never return.
void RequireChildlessLeaves(const Tree& tree) {
  for (size_t id = 0; const TreeNode& node : tree.nodes) {
    if (node.is_leaf() && node.right != kNoNode) throw Malformed("leaf ", id, " has a right child");
    ++id;
  }
}

void ReadCategories(const Json& json, const Schema& schema, Tree& tree) {
  const auto ids = IntegersAt(json, "categories_nodes", 0, std::ssize(tree.nodes) - 1);
  const auto codes = IntegersAt(json, "categories", 0, kMaxCategories - 1);
  const auto firsts = IntegersAt(json, "categories_segments", 0, std::ssize(codes));
  const auto counts = IntegersAt(json, "categories_sizes", 1, std::ssize(codes));
  int64_t used = 0;
  for (size_t i = 0; i < ids.size(); used += counts[i++]) {
    if (firsts.size() != ids.size() || counts.size() != ids.size() || firsts[i] != used ||
        used + counts[i] > std::ssize(codes) || (i > 0 && ids[i] <= ids[i - 1])) {
      throw Malformed("its lists of categories do not fit one another");
    }
    std::vector<CategoryCode>& right = tree.right_categories[static_cast<int32_t>(ids[i])];
    right.assign(codes.begin() + used, codes.begin() + used + counts[i]);
    std::ranges::sort(right);
    const Dictionary& dictionary = schema.DictionaryOf(tree.nodes[ids[i]].feature);
    if (!dictionary.empty() && right.back() >= dictionary.values.size()) {
      throw Malformed("node ", ids[i], " splits on the unknown category ", right.back());
    }
  }
  const auto check = [&](const TreeNode& node, int64_t type) {
    const auto id = static_cast<int32_t>(&node - tree.nodes.data());
    if (tree.right_categories.contains(id) == (type == 1)) return;
    throw Malformed("the split_type of node ", id, " contradicts its categories");
  };
  ReadByNode("split_type", IntegersAt(json, "split_type", 0, 1), tree, check);
}

// From XGBoost 3.2, only leaves have vectors, and a leaf's right child is its place among them.
void ReadLeafVectors(const Json& json, size_t length, bool is_by_leaf, Tree& tree) {
  for (const Json& weight : ListAt(json, "base_weights")) tree.base_vectors.push_back(weight);
  if (tree.base_vectors.size() % tree.nodes.size() != 0) {
    throw Malformed("base_weights does not have as many entries for each node");
  }
  const Json::array_t& weights = ListAt(json, is_by_leaf ? "leaf_weights" : "base_weights");
  const size_t vectors = weights.size() / length;
  for (int32_t id = 0; std::cmp_less(id, tree.nodes.size()); ++id) {
    if (!tree.nodes[id].is_leaf()) continue;
    const auto place = static_cast<size_t>(is_by_leaf ? tree.nodes[id].right : id);
    if (place >= vectors || tree.leaf_vectors.size() == vectors) {
      throw Malformed("leaf ", id, " has no vector");
    }
    std::vector<float>& leaf = tree.leaf_vectors[id];
    for (const Json& weight : std::span(weights).subspan(place * length, length)) {
      leaf.push_back(weight);
    }
  }
}

}  // namespace

Tree ReadTree(const Json& json, const Schema& schema, XgboostVersion writer) {
  const Json& params = json.at("tree_param");
  const size_t nodes = ListAt(json, "left_children").size();
  if (nodes == 0 || nodes != CountInText(params, "num_nodes", kMaxNodes)) {
    throw Malformed("it lists ", nodes, " nodes, and num_nodes must be that and above 0");
  }
  Tree tree;
  tree.nodes.resize(nodes);
  ReadIntegers(json, "left_children", kNoNode, kMaxIndex, &TreeNode::left, tree);
  ReadIntegers(json, "right_children", kNoNode, kMaxIndex, &TreeNode::right, tree);
  ReadIntegers(json, "split_indices", 0, kMaxIndex, &TreeNode::feature, tree);
  ReadIntegers(json, "default_left", 0, 1, &TreeNode::missing_left, tree);
  ReadFloats(json, "split_conditions", &TreeNode::value, tree);
  LinkParents(tree.nodes);
  CheckStatedParents(json, tree);
  if (json.contains("split_type") || json.contains("categories"))
    ReadCategories(json, schema, tree);

  const size_t leaf_length = CountInText(params, "size_leaf_vector", kMaxOutputs);
  const bool is_by_leaf = writer >= XgboostVersion{3, 2} || json.contains("leaf_weights");
  tree.has_statistics = leaf_length <= 1 || is_by_leaf;
  if (tree.has_statistics) {
    ReadFloats(json, "loss_changes", &TreeNode::gain, tree);
    ReadFloats(json, "sum_hessian", &TreeNode::hessian, tree);
  }
  if (leaf_length <= 1) {
    ReadFloats(json, "base_weights", &TreeNode::base_weight, tree);
    RequireChildlessLeaves(tree);
  } else {
    ReadLeafVectors(json, leaf_length, is_by_leaf, tree);
  }
  DropUnreachable(tree);
  for (const TreeNode& node : tree.nodes) {
    if (!node.is_leaf() && node.feature >= schema.columns) {
      throw Malformed("it splits on feature ", node.feature, ", of ", schema.columns);
    }
  }
  return tree;
}

}  // namespace reproboost
