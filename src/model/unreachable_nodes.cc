#include "src/model/unreachable_nodes.h"
#include <algorithm>

#include <utility>
#include <vector>

namespace reproboost {

void DropUnreachable(Tree& tree) {
  std::vector<int32_t> new_ids(tree.nodes.size(), kNoNode);
  Tree kept;
  kept.output = tree.output;
  kept.weight = tree.weight;
  for (int32_t id = 0; std::cmp_less(id, tree.nodes.size()); ++id) {
    if (id != 0 && tree.nodes[id].parent == kNoNode) continue;
    new_ids[id] = static_cast<int32_t>(kept.nodes.size());
    kept.nodes.push_back(tree.nodes[id]);
    std::ranges::copy(tree.BaseVectorOf(id), std::back_inserter(kept.base_vectors));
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

}  // namespace reproboost
