#include "src/tree/tree_writer.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/rules/category_form.h"
#include "src/runtime/error.h"
#include "src/tree/leaf_values.h"

namespace reproboost {

TreeWriter::TreeWriter(const Cuts& cuts, const BinLayout& layout,
                       std::span<const ColumnPolicy> policies, const SplitParams& params,
                       std::vector<Grid> grids, const Algorithm& algorithm)
    : cuts_(cuts),
      layout_(layout),
      policies_(policies),
      params_(params),
      grids_(std::move(grids)),
      algorithm_(algorithm) {}

OpenNode TreeWriter::AddRoot(size_t rows, GradientSum sum) {
  OpenNode root = AddNode(kNoNode, 0);
  root.positions = {0, rows};
  root.sum = sum;
  Weigh(root, params_);
  return root;
}

OpenNode TreeWriter::AddVectorRoot(size_t rows, std::span<const GradientSum> sums) {
  OpenNode root = AddNode(kNoNode, 0);
  root.positions = {0, rows};
  for (size_t output = 0; output < sums.size(); ++output) {
    root.outputs.push_back({sums[output], {}});
    tree_.base_vectors.push_back(params_.Weight(grids_[output].ToReal(sums[output])));
  }
  tree_.nodes[root.id].hessian = static_cast<float>(HessianOf(root.outputs));
  return root;
}

std::array<OpenNode, 2> TreeWriter::ChildrenOf(const OpenNode& open) const {
  const uint32_t column = open.split.candidate.rule.column;
  const SplitParams params = params_.ForChildrenOf(layout_.columns[column]);
  const auto weight = [&](GradientSum sum) { return params.Weight(grids_.front().ToReal(sum)); };
  const GradientSum left = open.split.left;
  const GradientSum right = open.sum - left;
  const auto bounds = open.bounds.Divided(policies_[column].direction, weight(left), weight(right));
  return {OpenNode{0, open.depth + 1, {}, left, bounds[0]},
          OpenNode{0, open.depth + 1, {}, right, bounds[1]}};
}

void TreeWriter::Divide(const OpenNode& open, const SplitParams& params,
                        std::array<OpenNode, 2>& children) {
  for (size_t side = 0; const OpenNode& divided : ChildrenOf(open)) {
    OpenNode& child = children[side++];
    child.sum = divided.sum;
    child.bounds = open.bounds;
    Weigh(child, params);
    child.bounds = divided.bounds;
  }
}

void TreeWriter::DivideVectors(const OpenNode& open, const SplitParams& params,
                               std::array<OpenNode, 2>& children) {
  const float direction = policies_[open.split.candidate.rule.column].direction;
  tree_.base_vectors.resize(tree_.nodes.size() * grids_.size());
  for (size_t output = 0; output < grids_.size(); ++output) {
    const auto [total, bounds] = open.outputs[output];
    const std::array sums = {open.split.lefts[output], total - open.split.lefts[output]};
    const auto weights = ChildWeights(params, bounds, direction, grids_[output].ToReal(sums[0]),
                                      grids_[output].ToReal(sums[1]));
    const auto divided = bounds.Divided(direction, weights[0], weights[1]);
    for (size_t side = 0; side < children.size(); ++side) {
      children[side].outputs.push_back({sums[side], divided[side]});
      tree_.BaseVectorOf(children[side].id)[output] = weights[side];
    }
  }
  for (const OpenNode& child : children)
    tree_.nodes[child.id].hessian = static_cast<float>(HessianOf(child.outputs));
}

void TreeWriter::Weigh(const OpenNode& open, const SplitParams& params) {
  const RealSum real = grids_.front().ToReal(open.sum);
  tree_.nodes[open.id].hessian = static_cast<float>(real.h);
  tree_.nodes[open.id].base_weight = open.bounds.Clip(params.Weight(real));
}

double TreeWriter::HessianOf(std::span<const OutputNode> outputs) const {
  double hessian = 0;
  for (size_t k = 0; k < outputs.size(); ++k) hessian += grids_[k].ToReal(outputs[k].total).h;
  return hessian;
}

std::array<OpenNode, 2> TreeWriter::MakeSplit(const OpenNode& open) {
  const SplitRule rule = open.split.candidate.rule;
  const SplitParams params = params_.ForChildrenOf(layout_.columns[rule.column]);
  std::array children = {AddNode(open.id, open.depth + 1), AddNode(open.id, open.depth + 1)};
  open.outputs.empty() ? Divide(open, params, children) : DivideVectors(open, params, children);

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
    WriteCategories(open, children);
  } else {
    node.value = rule.boundary == 0 ? -FLT_MAX : cuts_.Of(rule.column)[rule.boundary - 1];
  }
  return children;
}

void TreeWriter::WriteCategories(const OpenNode& open, const std::array<OpenNode, 2>& children) {
  TreeNode& node = tree_.nodes[open.id];
  const std::span<const float> codes = cuts_.Of(node.feature);
  // Outputs differ in their grids, so their hessians add up as reals, whose bits ascend with them.
  const auto heft = [&](const OpenNode& child) {
    return child.outputs.empty() ? child.sum.h : BitCast<int64_t>(HessianOf(child.outputs));
  };
  const CategoryForm form = FormOf({heft(children[0]), heft(children[1]), node.missing_left,
                                    codes.size(), cuts_.has_missing[node.feature]},
                                   algorithm_);
  node.value = kNoThreshold;
  node.missing_left = form.missing_left;
  if (form.is_mirrored) mirrored_.push_back(open.id);
  std::vector<CategoryCode>& listed = tree_.right_categories[open.id];
  BitSet bins = open.split.right_codes;
  bins.resize(WordsFor(codes.size()));
  for (BitWord& word : bins) word = form.is_mirrored ? ~word : word;
  bins.back() &= ~BitWord{0} >> (bins.size() * kWordBits - codes.size());
  listed.reserve(std::transform_reduce(bins.begin(), bins.end(), size_t{0}, std::plus(),
                                       [](BitWord word) { return std::popcount(word); }));
  for (size_t word = 0; word < bins.size(); ++word) {
    for (BitWord bits = bins[word]; bits != 0; bits &= bits - 1) {
      listed.push_back(static_cast<CategoryCode>(codes[word * kWordBits + std::countr_zero(bits)]));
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
  written.base_vectors.resize(tree_.base_vectors.size());
  for (size_t id = 0; id < new_ids.size(); ++id) {
    TreeNode& node = written.nodes[new_ids[id]] = tree_.nodes[id];
    if (node.parent != kNoNode) node.parent = new_ids[node.parent];
    std::ranges::copy(tree_.BaseVectorOf(id), written.BaseVectorOf(new_ids[id]).begin());
  }
  for (auto& [id, codes] : tree_.right_categories) {
    written.right_categories[new_ids[id]] = std::move(codes);
  }
  for (auto& [id, leaf] : tree_.leaf_vectors) written.leaf_vectors[new_ids[id]] = std::move(leaf);
  return {std::move(written), std::move(binned_), std::move(new_ids)};
}

void TreeWriter::MakeLeaf(const OpenNode& open, float eta) {
  open.outputs.empty() ? SetLeafValue(tree_.nodes[open.id], eta)
                       : SetLeafVector(tree_, open.id, eta);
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

OpenNode TreeWriter::AddNode(int32_t parent, size_t depth) {
  if (depth > kMaxDepth || tree_.nodes.size() == kMaxNodes) {
    Reject("a tree would pass the limit of ", kMaxDepth, " levels or ", kMaxNodes, " nodes; ",
           "set max_depth or max_leaves below that");
  }

  binned_.nodes.emplace_back();
  binned_.positions.emplace_back();
  tree_.nodes.push_back({parent});
  return {static_cast<int32_t>(tree_.nodes.size() - 1), depth, {}, {}, {}};
}

}  // namespace reproboost
