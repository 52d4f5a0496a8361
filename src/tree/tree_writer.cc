#include "src/tree/tree_writer.h"

#include <cfloat>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/rules/category_form.h"
#include "src/runtime/error.h"

namespace reproboost {

TreeWriter::TreeWriter(const Cuts& cuts, std::span<const ColumnPolicy> policies,
                       const SplitParams& params, const Grid& grid, const Algorithm& algorithm)
    : cuts_(cuts), policies_(policies), params_(params), grid_(grid), algorithm_(algorithm) {}

OpenNode TreeWriter::AddRoot(size_t rows, GradientSum sum) {
  OpenNode root = AddNode(kNoNode, 0, sum, {});
  root.positions = {0, rows};
  return root;
}

std::array<OpenNode, 2> TreeWriter::MakeSplit(const OpenNode& open) {
  const SplitRule rule = open.split.candidate.rule;
  const GradientSum left_sum = open.split.left;
  std::array children = {AddNode(open.id, open.depth + 1, left_sum, open.bounds),
                         AddNode(open.id, open.depth + 1, open.sum - left_sum, open.bounds)};
  const auto bounds =
      open.bounds.Divided(policies_[rule.column].direction, tree_.nodes[children[0].id].base_weight,
                          tree_.nodes[children[1].id].base_weight);
  children[0].bounds = bounds[0];
  children[1].bounds = bounds[1];

  binned_.nodes[open.id] = {rule, static_cast<uint32_t>(children[0].id),
                            static_cast<uint32_t>(binned_.right_codes.size())};
  binned_.right_codes.insert(binned_.right_codes.end(), open.split.right_codes.begin(),
                             open.split.right_codes.end());

  TreeNode& node = tree_.nodes[open.id];
  node.left = children[0].id;
  node.right = children[1].id;
  node.feature = rule.column;
  node.missing_left = rule.missing_left;
  node.gain = open.split.candidate.gain;
  if (cuts_.is_categorical[rule.column]) {
    WriteCategories(open);
  } else {
    node.value = rule.boundary == 0 ? -FLT_MAX : cuts_.Of(rule.column)[rule.boundary - 1];
  }
  return children;
}

void TreeWriter::WriteCategories(const OpenNode& open) {
  TreeNode& node = tree_.nodes[open.id];
  const std::span<const float> codes = cuts_.Of(node.feature);
  const Int128 left_hessian = open.split.left.h;
  const CategoryForm form = FormOf({left_hessian, open.sum.h - left_hessian, node.missing_left,
                                    codes.size(), cuts_.has_missing[node.feature]},
                                   algorithm_);
  node.value = kNoThreshold;
  node.missing_left = form.missing_left;
  if (form.is_mirrored) mirrored_.push_back(open.id);
  std::vector<CategoryCode>& listed = tree_.right_categories[open.id];
  for (size_t bin = 0; bin < codes.size(); ++bin) {
    if (HasBit(open.split.right_codes.data(), bin) != form.is_mirrored) {
      listed.push_back(static_cast<CategoryCode>(codes[bin]));
    }
  }
}

// XGBoost takes the right child to be the one after the left, so the two swap ids, not links.
GrownTree TreeWriter::TakeTree() {
  std::vector<int32_t> new_ids(tree_.nodes.size());
  std::iota(new_ids.begin(), new_ids.end(), 0);
  for (const int32_t id : mirrored_) {
    std::swap(new_ids[tree_.nodes[id].left], new_ids[tree_.nodes[id].right]);
  }
  Tree written;
  written.nodes.resize(new_ids.size());
  for (size_t id = 0; id < new_ids.size(); ++id) {
    TreeNode& node = written.nodes[new_ids[id]] = tree_.nodes[id];
    if (node.parent != kNoNode) node.parent = new_ids[node.parent];
  }
  for (auto& [id, codes] : tree_.right_categories) {
    written.right_categories[new_ids[id]] = std::move(codes);
  }
  return {std::move(written), std::move(binned_), std::move(new_ids)};
}

void SetLeafValue(TreeNode& node, float eta) {
  node.value = node.base_weight * eta;
  if (!std::isfinite(node.value)) {
    Reject("a leaf's value overflows float32; scale the labels down, lower eta, or set lambda ",
           "or max_delta_step");
  }
  // XGBoost scales this on every leaf but a lone root.
  if (node.parent != kNoNode) node.base_weight = node.value;
}

void CarryInLeaf(TreeNode& node, float margin) {
  if (margin == 0) return;
  node.value += margin;
  node.base_weight += margin;
}

void TreeWriter::MakeLeaf(const OpenNode& open, float eta) {
  SetLeafValue(tree_.nodes[open.id], eta);
  binned_.nodes[open.id].value = tree_.nodes[open.id].value;
  binned_.positions[open.id] = open.positions;
}

std::vector<uint32_t> TreeWriter::PathTo(int32_t id) const {
  std::vector<uint32_t> path;
  for (id = tree_.nodes[id].parent; id != kNoNode; id = tree_.nodes[id].parent) {
    path.push_back(tree_.nodes[id].feature);
  }
  return path;
}

OpenNode TreeWriter::AddNode(int32_t parent, size_t depth, GradientSum sum, WeightBounds bounds) {
  if (depth > kMaxDepth || tree_.nodes.size() == kMaxNodes) {
    Reject("a tree would pass the limit of ", kMaxDepth, " levels or ", kMaxNodes, " nodes; ",
           "set max_depth or max_leaves below that");
  }
  const RealSum real = grid_.ToReal(sum);
  binned_.nodes.emplace_back();
  binned_.positions.emplace_back();
  TreeNode& node = tree_.nodes.emplace_back();
  node.parent = parent;
  node.hessian = static_cast<float>(real.h);
  node.base_weight = bounds.Clip(params_.Weight(real));
  return {static_cast<int32_t>(tree_.nodes.size() - 1), depth, {}, sum, bounds};
}

}  // namespace reproboost
