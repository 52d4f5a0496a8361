#include "src/updater/host_tree.h"

#include <cstdint>
#include <span>
#include <vector>

namespace reproboost::updater {
namespace {

// XGBoost counts a word's bits from the highest.
std::vector<uint32_t> BitsOf(std::span<const CategoryCode> codes) {
  std::vector<uint32_t> words(codes.back() / 32 + 1);
  for (const CategoryCode code : codes) words[code / 32] |= 0x80000000U >> (code % 32);
  return words;
}

}  // namespace

void CopyTree(const Tree& from, xgboost::RegTree& to) {
  const TreeNode& root = from.nodes.front();
  to.Stat(0) = {0, root.hessian, root.base_weight};
  to[0].SetLeaf(root.value);
  // Children were numbered in pairs, in the order of the splits.
  for (size_t first = 1; first < from.nodes.size(); first += 2) {
    const TreeNode& left = from.nodes[first];
    const TreeNode& right = from.nodes[first + 1];
    const int32_t id = left.parent;
    const TreeNode& node = from.nodes[id];
    if (const auto codes = from.right_categories.find(id); codes != from.right_categories.end()) {
      const std::vector<uint32_t> bits = BitsOf(codes->second);
      to.ExpandCategorical(id, node.feature, bits, node.missing_left, node.base_weight, left.value,
                           right.value, node.gain, node.hessian, left.hessian, right.hessian);
    } else {
      to.ExpandNode(id, node.feature, node.value, node.missing_left, node.base_weight, left.value,
                    right.value, node.gain, node.hessian, left.hessian, right.hessian);
    }
  }
}

}  // namespace reproboost::updater
