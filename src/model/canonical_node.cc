#include "src/model/canonical_node.h"

#include <algorithm>

namespace reproboost {

bool HaveSameBits(std::span<const float> first, std::span<const float> second) {
  return std::ranges::equal(std::as_bytes(first), std::as_bytes(second));
}

bool CanonicalNode::operator==(const CanonicalNode& other) const {
  return kind == other.kind && rank == other.rank && missing_left == other.missing_left &&
         HaveSameBits(values, other.values) && categories == other.categories;
}

CanonicalNodes::CanonicalNodes(const Model& model) : schema_(model.schema) {
  if (model.feature_order == FeatureOrder::kName) ranks_ = schema_.Ranks(model.feature_order);
}

CanonicalNode CanonicalNodes::At(const Tree& tree, int32_t id) const {
  const TreeNode& node = tree.nodes[id];
  if (node.is_leaf()) {
    const auto vector = tree.leaf_vectors.find(id);
    return {.kind = CanonicalNode::kLeaf,
            .values = vector == tree.leaf_vectors.end() ? std::vector{node.value} : vector->second};
  }
  const uint32_t rank = ranks_.empty() ? node.feature : ranks_[node.feature];
  const auto codes = tree.right_categories.find(id);
  if (codes == tree.right_categories.end()) {
    return {CanonicalNode::kNumericSplit, rank, node.missing_left, {node.value}};
  }
  // By value, so that the order of the dictionary does not matter.
  CanonicalNode split{CanonicalNode::kCategorySplit, rank, node.missing_left};
  for (const CategoryCode code : codes->second) {
    split.categories.push_back(schema_.DictionaryOf(node.feature).ValueOf(code));
  }
  if (!std::ranges::is_sorted(split.categories)) std::ranges::sort(split.categories);
  return split;
}

}  // namespace reproboost
