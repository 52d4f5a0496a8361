#include "src/model/digest.h"

#include <span>
#include <vector>

#include "src/model/canonical_node.h"
#include "src/model/hasher.h"

namespace reproboost {
namespace {

enum Tag : uint64_t { kIntegerCategory = 3, kTextCategory };

void AddFloats(std::span<const float> values, Hasher& hasher) {
  hasher.AddInteger(values.size());
  for (const float value : values) hasher.AddFloat(value);
}

void AddCategories(std::span<const Category> categories, Hasher& hasher) {
  hasher.AddInteger(categories.size());
  for (const Category& category : categories) {
    if (const auto* text = std::get_if<std::string>(&category)) {
      hasher.AddInteger(kTextCategory);
      hasher.AddText(*text);
    } else {
      hasher.AddInteger(kIntegerCategory);
      hasher.AddInteger(std::get<int64_t>(category));
    }
  }
}

void AddNode(const CanonicalNode& node, Hasher& hasher) {
  hasher.AddInteger(node.kind);
  if (node.kind == CanonicalNode::kLeaf) return AddFloats(node.values, hasher);
  hasher.AddInteger(node.rank);
  hasher.AddInteger(node.missing_left ? 1 : 0);
  node.kind == CanonicalNode::kNumericSplit ? hasher.AddFloat(node.values.front())
                                            : AddCategories(node.categories, hasher);
}

// In pre-order, so that the numbering of nodes does not matter.
void AddTree(const Tree& tree, const CanonicalNodes& nodes, Hasher& hasher) {
  hasher.AddInteger(tree.output);
  hasher.AddFloat(tree.weight);
  std::vector<int32_t> pending = {0};
  while (!pending.empty()) {
    const int32_t id = pending.back();
    pending.pop_back();
    AddNode(nodes.At(tree, id), hasher);
    const TreeNode& node = tree.nodes[id];
    if (!node.is_leaf()) pending.insert(pending.end(), {node.right, node.left});
  }
}

}  // namespace

std::string Digest(const Model& model) {
  const CanonicalNodes nodes(model);
  Hasher hasher;
  hasher.AddText("reproboost digest 1");
  hasher.AddText(model.objective);
  AddFloats(model.base_score, hasher);
  hasher.AddInteger(model.trees.size());
  for (const Tree& tree : model.trees) AddTree(tree, nodes, hasher);
  return hasher.Hex();
}

}  // namespace reproboost
