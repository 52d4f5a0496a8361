#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>

#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"

namespace reproboost::reference {
namespace {

struct Leaf {
  int32_t id;
  size_t depth;
  std::vector<size_t> rows;
  WeightBounds bounds;
  std::set<uint32_t> path;
  NodeSplit split = {};
};

bool MayFollow(const Constraints& constraints, const std::set<uint32_t>& path, uint32_t column) {
  if (!constraints.interaction_groups || path.empty() || path.contains(column)) return true;
  return std::ranges::any_of(*constraints.interaction_groups, [&](const auto& group) {
    return std::ranges::includes(group, path) && std::ranges::count(group, column) > 0;
  });
}

class Growth {
 public:
  Growth(const Table& table, const Cuts& cuts, const Rounded& rounded, const Params& params,
         const Draws& draws)
      : table_(table), cuts_(cuts), rounded_(rounded), params_(params), draws_(draws) {}

  // `carried` is added to each leaf; -0 leaves all as they are.
  Tree Grow(std::vector<float>& margins, float carried) {
    Leaf root{0, 0, std::vector<size_t>(table_.rows()), {}, {}};
    std::iota(root.rows.begin(), root.rows.end(), size_t{0});
    AddLeaf(kNoNode, root);
    while (leaves_.size() != params_.tree.max_leaves) {
      const auto next = std::ranges::max_element(leaves_, {}, [&](const Leaf& leaf) {
        const float gain = leaf.split.candidate.gain;
        return params_.tree.policy == GrowPolicy::kLossguide || gain == 0 ? gain : 1;
      });
      if (next->split.candidate.gain == 0) break;
      SplitLeaf(*next);
      leaves_.erase(next);
    }
    for (const Leaf& leaf : leaves_) {
      TreeNode& node = tree_.nodes[leaf.id];
      node.value =
          node.base_weight * (params_.tree.eta / static_cast<float>(params_.parallel_trees));
      if (leaf.id != 0) node.base_weight = node.value;
      node.value += carried;
      node.base_weight += carried;
      for (const size_t row : leaf.rows) margins[row] += node.value;
    }
    for (const int32_t id : to_mirror_) Mirror(id);
    return tree_;
  }

 private:
  float Weight(const Leaf& leaf) const {
    return WeightOf(rounded_.SumOver(leaf.rows), rounded_.grid, params_.tree.split, leaf.bounds);
  }

  void AddLeaf(int32_t parent, Leaf leaf) {
    leaf.id = static_cast<int32_t>(tree_.nodes.size());
    TreeNode& node = tree_.nodes.emplace_back();
    node.parent = parent;
    node.hessian = static_cast<float>(
        std::ldexp(static_cast<double>(rounded_.SumOver(leaf.rows).h), rounded_.grid.h_exponent));
    node.base_weight = Weight(leaf);

    const size_t columns = table_.columns.size();
    Limits limits{leaf.bounds, params_.constraints.directions,
                  draws_.BarredColumns(columns, leaf.depth, leaf.id)};
    for (uint32_t column = 0; column < columns; ++column) {
      if (!MayFollow(params_.constraints, leaf.path, column)) limits.barred.insert(column);
    }
    leaf.split = {};
    if (params_.tree.max_depth == 0 || leaf.depth < params_.tree.max_depth) {
      const NodeSplit best =
          BestSplit(table_, cuts_, rounded_, leaf.rows, params_.tree.split, limits);
      if (best.candidate.gain > 1e-6F && best.candidate.gain >= params_.tree.gamma)
        leaf.split = best;
    }
    leaves_.push_back(leaf);
  }

  void SplitLeaf(const Leaf& parent) {
    const Decision decision(cuts_, parent.split);
    const uint32_t column = decision.node.feature;
    TreeNode& node = tree_.nodes[parent.id];
    node.left = static_cast<int32_t>(tree_.nodes.size());
    node.right = node.left + 1;
    node.feature = column;
    node.value = decision.node.value;
    node.missing_left = decision.node.missing_left;
    node.gain = decision.node.gain;
    if (decision.right_categories) tree_.right_categories[parent.id] = *decision.right_categories;

    Leaf left{0, parent.depth + 1, {}, parent.bounds, parent.path};
    left.path.insert(column);
    Leaf right = left;
    for (const size_t row : parent.rows)
      (decision.GoesLeft(table_, row) ? left : right).rows.push_back(row);
    const std::vector<float>& directions = params_.constraints.directions;
    if (column < directions.size() && directions[column] != 0) {
      const float middle = (Weight(left) + Weight(right)) / 2;
      (directions[column] > 0 ? left : right).bounds.upper = middle;
      (directions[column] > 0 ? right : left).bounds.lower = middle;
    }
    if (params_.algorithm.version >= 2 && decision.right_categories) {
      SendUnseenWithBulk(parent.id, rounded_.SumOver(left.rows).h, rounded_.SumOver(right.rows).h);
    }
    AddLeaf(parent.id, left);
    AddLeaf(parent.id, right);
  }

  void SendUnseenWithBulk(int32_t id, Int128 left_hessian, Int128 right_hessian) {
    TreeNode& node = tree_.nodes[id];
    std::set<CategoryCode> unlisted;
    bool has_missing = false;
    for (size_t row = 0; row < table_.rows(); ++row) {
      const float value = table_.columns[node.feature][row];
      if (table_.Weight(row) == 0) continue;
      has_missing |= std::isnan(value);
      if (!std::isnan(value)) unlisted.insert(static_cast<CategoryCode>(value));
    }
    for (const CategoryCode code : tree_.right_categories[id]) unlisted.erase(code);
    if (!has_missing && left_hessian != right_hessian) {
      node.missing_left = left_hessian > right_hessian;
    }
    if (right_hessian <= left_hessian || unlisted.empty()) return;
    tree_.right_categories[id].assign(unlisted.begin(), unlisted.end());
    node.missing_left = !node.missing_left;
    to_mirror_.push_front(id);
  }

  // Swaps the node's children. Those below it have been done, so `id` is still its own.
  void Mirror(int32_t id) {
    const int32_t left = tree_.nodes[id].left;
    const int32_t right = tree_.nodes[id].right;
    std::swap(tree_.nodes[left], tree_.nodes[right]);
    for (const int32_t child : {left, right}) {
      const TreeNode& node = tree_.nodes[child];
      if (!node.is_leaf()) tree_.nodes[node.left].parent = tree_.nodes[node.right].parent = child;
    }
    std::swap(tree_.right_categories[left], tree_.right_categories[right]);
    std::erase_if(tree_.right_categories, [](const auto& split) { return split.second.empty(); });
  }

  const Table& table_;
  const Cuts& cuts_;
  const Rounded& rounded_;
  const Params& params_;
  const Draws& draws_;
  Tree tree_;
  std::list<Leaf> leaves_;        // By id.
  std::list<int32_t> to_mirror_;  // The latest split first.
};

// Moves the intercept to where version 2 stores it, and returns the margin that it has lost.
float BoundIntercept(std::string_view objective, bool is_fitted, float& score) {
  if (objective == "binary:logistic" || objective == "reg:logistic") {
    score = std::min(std::max(score, 1e-6F), 1.0F - 1e-6F);
  }
  if ((objective != "count:poisson" && objective != "reg:tweedie") || score >= 1e-6F) return -0.0F;
  const float wanted = std::exchange(score, 1e-6F);
  if (wanted > 0) return Log(wanted) - Log(score);
  return is_fitted ? -128 - Log(score) : -0.0F;
}

}  // namespace

Model Train(const Table& table, const Params& params, size_t rounds) {
  const Objective& objective = params.objective;
  Model model;
  model.objective = objective.name;
  model.classes = objective.classes;
  model.parallel_trees = params.parallel_trees;
  model.schema = {table.columns.size(), {}, table.FeatureTypes()};
  model.base_score = params.base_score.empty() ? BaseScoreOf(table, objective) : params.base_score;
  model.base_score.resize(objective.Outputs(1), model.base_score.front());
  const Cuts cuts = CutsOf(table, params.max_bin);
  const float carried =
      params.algorithm.version >= 2
          ? BoundIntercept(objective.name, params.base_score.empty(), model.base_score.front())
          : -0.0F;
  Margins margins = StartingMargins(table, objective, model.base_score);
  for (size_t round = 0; round < rounds; ++round) {
    Margins fitted_around = margins;
    for (float& margin : fitted_around.front()) margin += round == 0 ? carried : -0.0F;
    const std::vector<Gradients> gradients = GradientsOf(table, objective, fitted_around);
    for (size_t index = 0; index < margins.size() * params.parallel_trees; ++index) {
      const auto output = static_cast<uint32_t>(index / params.parallel_trees);
      const Draws draws(params.tree, round, index);
      const std::vector<bool> kept = draws.KeptRows(table);
      Rounded rounded = Round(gradients[output]);
      for (size_t row = 0; row < table.rows(); ++row) {
        if (!kept[row]) rounded.units[row] = {};
      }
      model.trees.push_back(Growth(table, cuts, rounded, params, draws)
                                .Grow(margins[output], model.trees.empty() ? carried : -0.0F));
      model.trees.back().output = output;
    }
    model.round_starts.push_back(model.trees.size());
  }
  return model;
}

}  // namespace reproboost::reference
