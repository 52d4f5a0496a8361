#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

// Refreshes and then prunes, from the rows that reach each node.
class Refit {
 public:
  Refit(const Table& table, const Tree& tree, const Rounded& rounded, const TreeParams& params)
      : table_(table), tree_(tree), rounded_(rounded), params_(params), nodes_(tree.nodes.size()) {
    std::vector<size_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), size_t{0});
    Visit(0, 0, rows);
  }

  // With the nodes that remain numbered in their old order.
  Tree Result() const {
    std::vector<int32_t> kept;
    for (int32_t id = 0; id < std::ssize(nodes_); ++id) {
      if (nodes_[id]) kept.push_back(id);
    }
    const auto new_id = [&](int32_t id) {
      return id == kNoNode ? id : static_cast<int32_t>(std::ranges::find(kept, id) - kept.begin());
    };
    Tree result;
    result.output = tree_.output;
    for (const int32_t id : kept) {
      TreeNode node = nodes_[id].value_or(TreeNode());
      if (!node.is_leaf() && tree_.right_categories.contains(id)) {
        result.right_categories[new_id(id)] = tree_.right_categories.at(id);
      }
      node.parent = new_id(node.parent);
      node.left = new_id(node.left);
      node.right = new_id(node.right);
      result.nodes.push_back(node);
    }
    return result;
  }

 private:
  struct Visited {
    float score;
    bool is_leaf;
  };

  Visited Visit(int32_t id, size_t depth, const std::vector<size_t>& rows) {
    TreeNode node = tree_.nodes[id];
    const GradientSum sum = rounded_.SumOver(rows);
    node.hessian =
        static_cast<float>(std::ldexp(static_cast<double>(sum.h), rounded_.grid.h_exponent));
    node.base_weight = WeightOf(sum, rounded_.grid, params_.split, {});
    const float score = ScoreOf(sum, rounded_.grid, params_.split, node.base_weight);
    if (!node.is_leaf()) {
      const Decision decision(tree_, id);
      std::array<std::vector<size_t>, 2> sides;
      for (const size_t row : rows) sides[decision.GoesLeft(table_, row) ? 0 : 1].push_back(row);
      const Visited left = Visit(node.left, depth + 1, sides[0]);
      const Visited right = Visit(node.right, depth + 1, sides[1]);
      node.gain = left.score + right.score - score;
      if (!std::isfinite(node.gain)) node.gain = 0;
      const bool is_too_deep = params_.max_depth != 0 && depth + 1 > params_.max_depth;
      if (left.is_leaf && right.is_leaf && (node.gain < params_.gamma || is_too_deep)) {
        nodes_[node.left] = nodes_[node.right] = std::nullopt;
        node = {.parent = node.parent, .hessian = node.hessian, .base_weight = node.base_weight};
      }
    }
    if (node.is_leaf()) {
      node.value = node.base_weight * params_.eta;
      if (id != 0) node.base_weight = node.value;
    }
    nodes_[id] = node;
    return {score, node.is_leaf()};
  }

  const Table& table_;
  const Tree& tree_;
  const Rounded& rounded_;
  const TreeParams& params_;
  std::vector<std::optional<TreeNode>> nodes_;
};

}  // namespace

Model RefreshAndPrune(const Table& table, const Params& params, Model model) {
  TreeParams of_tree = params.tree;
  of_tree.eta /= static_cast<float>(params.parallel_trees);
  Margins margins = StartingMargins(table, params.objective, model.base_score);
  model.position_bias = {};
  for (size_t round = 0; round < model.rounds(); ++round) {
    const std::vector<Gradients> gradients =
        GradientsOf(table, params, margins, round, model.position_bias);
    for (size_t index = model.round_starts[round]; index < model.round_starts[round + 1]; ++index) {
      Tree& tree = model.trees[index];
      tree = Refit(table, tree, Round(gradients[tree.output]), of_tree).Result();
      for (size_t row = 0; row < table.rows(); ++row) {
        margins[tree.output][row] += tree.nodes[LeafOf(table, tree, row)].value;
      }
    }
  }
  return model;
}

}  // namespace reproboost::reference
