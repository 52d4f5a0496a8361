#include "src/tree/leaf_values.h"

#include <algorithm>
#include <cmath>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

float LeafValue(float weight, float eta) {
  if (!std::isfinite(weight * eta)) {
    Reject("a leaf's value overflows float32; scale the labels down, lower eta, or set lambda ",
           "or max_delta_step");
  }
  return weight * eta;
}

}  // namespace

void SetLeafValue(TreeNode& node, float eta) {
  node.value = LeafValue(node.base_weight, eta);
  // XGBoost scales this on every leaf but a lone root.
  if (node.parent != kNoNode) node.base_weight = node.value;
}

void SetLeafVector(Tree& tree, int32_t id, float eta) {
  const std::span<float> weights = tree.BaseVectorOf(id);
  for (float& weight : weights) weight = LeafValue(weight, eta);
  tree.leaf_vectors[id].assign(weights.begin(), weights.end());
}

void CarryInLeaf(TreeNode& node, float margin) {
  if (margin == 0) return;
  node.value += margin;
  node.base_weight += margin;
}

void CarryInLeaves(Tree& tree, std::span<const float> margins) {
  for (TreeNode& node : tree.nodes) {
    if (node.is_leaf() && !tree.has_vector_leaves()) CarryInLeaf(node, margins.front());
  }
  for (auto& [id, leaf] : tree.leaf_vectors) {
    std::ranges::transform(leaf, margins, leaf.begin(), std::plus<>());
    std::ranges::copy(leaf, tree.BaseVectorOf(id).begin());
  }
}

void FitVectors(Tree& tree, std::span<const Grid> grids, std::vector<std::vector<GradientSum>> sums,
                const TreeParams& params) {
  tree.base_vectors.assign(tree.nodes.size() * grids.size(), 0);
  for (auto id = static_cast<int32_t>(tree.nodes.size()); id-- > 0;) {
    TreeNode& node = tree.nodes[id];
    double hessian = 0;
    for (size_t output = 0; output < grids.size(); ++output) {
      std::vector<GradientSum>& own = sums[output];
      if (!node.is_leaf()) own[id] = own[node.left] + own[node.right];
      const RealSum sum = grids[output].ToReal(own[id]);
      tree.BaseVectorOf(id)[output] = params.split.Weight(sum);
      hessian += sum.h;
    }
    node.hessian = static_cast<float>(hessian);
    if (node.is_leaf()) SetLeafVector(tree, id, params.eta);
  }
}

}  // namespace reproboost
