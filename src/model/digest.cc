#include "src/model/digest.h"

#include <algorithm>
#include <span>
#include <vector>

#include "src/model/hasher.h"

namespace reproboost {
namespace {

enum Tag : uint64_t { kLeaf, kNumericSplit, kCategorySplit, kIntegerCategory, kTextCategory };

struct Features {
  const Schema& schema;
  std::vector<uint32_t> ranks;  // Empty if they are the positions.
};

void AddFloats(std::span<const float> values, Hasher& hasher) {
  hasher.AddInteger(values.size());
  for (const float value : values) hasher.AddFloat(value);
}

// By value, so that the order of the dictionary does not matter.
void AddCategories(std::span<const CategoryCode> codes, const Dictionary& dictionary,
                   Hasher& hasher) {
  std::vector<Category> categories;
  for (const CategoryCode code : codes) categories.push_back(dictionary.ValueOf(code));
  if (!std::ranges::is_sorted(categories)) std::ranges::sort(categories);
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

void AddNode(const Tree& tree, int32_t id, const Features& features, Hasher& hasher) {
  const TreeNode& node = tree.nodes[id];
  if (node.is_leaf()) {
    hasher.AddInteger(kLeaf);
    const auto vector = tree.leaf_vectors.find(id);
    AddFloats(vector == tree.leaf_vectors.end() ? std::span(&node.value, 1) : vector->second,
              hasher);
    return;
  }
  const auto categories = tree.right_categories.find(id);
  const bool is_numeric = categories == tree.right_categories.end();
  hasher.AddInteger(is_numeric ? kNumericSplit : kCategorySplit);
  hasher.AddInteger(features.ranks.empty() ? node.feature : features.ranks[node.feature]);
  hasher.AddInteger(node.missing_left ? 1 : 0);
  is_numeric
      ? hasher.AddFloat(node.value)
      : AddCategories(categories->second, features.schema.DictionaryOf(node.feature), hasher);
}

// In pre-order, so that the numbering of nodes does not matter.
void AddTree(const Tree& tree, const Features& features, Hasher& hasher) {
  hasher.AddInteger(tree.output);
  hasher.AddFloat(tree.weight);
  std::vector<int32_t> pending = {0};
  while (!pending.empty()) {
    const int32_t id = pending.back();
    pending.pop_back();
    AddNode(tree, id, features, hasher);
    const TreeNode& node = tree.nodes[id];
    if (!node.is_leaf()) pending.insert(pending.end(), {node.right, node.left});
  }
}

}  // namespace

std::string Digest(const Model& model) {
  Features features{model.schema, {}};
  if (model.feature_order == FeatureOrder::kName)
    features.ranks = model.schema.Ranks(model.feature_order);
  Hasher hasher;
  hasher.AddText("reproboost digest 1");
  hasher.AddText(model.objective);
  AddFloats(model.base_score, hasher);
  hasher.AddInteger(model.trees.size());
  for (const Tree& tree : model.trees) AddTree(tree, features, hasher);
  return hasher.Hex();
}

}  // namespace reproboost
