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
  std::vector<WeightBounds> bounds;  // By output, as are the weights.
  std::vector<float> weights;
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
  Growth(const Table& table, const Cuts& cuts, const Lesson& lesson, const Lesson& values,
         const Params& params, const Draws& draws)
      : table_(table),
        cuts_(cuts),
        lesson_(lesson),
        values_(values),
        params_(params),
        draws_(draws),
        split_(params.tree.split) {}

  Tree Grow(float carried) {
    Leaf root{0,
              0,
              std::vector<size_t>(table_.rows()),
              std::vector<WeightBounds>(lesson_.outputs.size()),
              {},
              {}};
    std::iota(root.rows.begin(), root.rows.end(), size_t{0});
    root.weights = FreeWeights(lesson_, root);
    const auto rows =
        std::ranges::count_if(root.rows, [&](size_t row) { return table_.Weight(row) > 0; });
    const double share = params_.samples_by_gradient ? 1 : params_.tree.subsample;
    const double hessian = Hessian(lesson_, root);
    split_.smoothing.rows_per_hessian =
        hessian > 0 ? static_cast<double>(rows) * share / hessian : 0;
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
      std::vector<float>& weights = weights_[leaf.id];
      TreeNode& node = tree_.nodes[leaf.id];
      for (float& weight : weights)
        weight *= params_.tree.eta / static_cast<float>(params_.parallel_trees);
      if (lesson_.has_vector_leaves) continue;
      if (leaf.id != 0) node.base_weight = weights.front();
      node.value = weights.front() + carried;
      node.base_weight += carried;
    }
    for (const int32_t id : to_mirror_) Mirror(id);
    for (int32_t id = 0; lesson_.has_vector_leaves && id < std::ssize(weights_); ++id) {
      tree_.base_vectors.insert(tree_.base_vectors.end(), weights_[id].begin(), weights_[id].end());
      if (tree_.nodes[id].is_leaf()) tree_.leaf_vectors[id] = weights_[id];
    }
    return tree_;
  }

 private:
  std::vector<float> FreeWeights(const Lesson& lesson, const Leaf& leaf) const {
    std::vector<float> weights;
    for (const Rounded& output : lesson.outputs)
      weights.push_back(WeightOf(output.SumOver(leaf.rows), output.grid, split_, {}));
    return weights;
  }

  static double Hessian(const Lesson& lesson, const Leaf& leaf) {
    double hessian = 0;
    for (const Rounded& output : lesson.outputs) {
      hessian +=
          std::ldexp(static_cast<double>(output.SumOver(leaf.rows).h), output.grid.h_exponent);
    }
    return hessian;
  }

  void AddLeaf(int32_t parent, Leaf leaf) {
    leaf.id = static_cast<int32_t>(tree_.nodes.size());
    const bool is_reduced = !values_.outputs.empty();
    weights_.push_back(is_reduced ? FreeWeights(values_, leaf) : leaf.weights);
    TreeNode& node = tree_.nodes.emplace_back();
    node.parent = parent;
    node.hessian = static_cast<float>(Hessian(is_reduced ? values_ : lesson_, leaf));
    if (!lesson_.has_vector_leaves) node.base_weight = leaf.weights.front();

    Limits limits{leaf.bounds, params_.constraints.directions,
                  draws_.BarredColumns(table_, leaf.depth, leaf.id)};
    for (uint32_t column = 0; column < table_.columns.size(); ++column) {
      if (!MayFollow(params_.constraints, leaf.path, column)) limits.barred.insert(column);
    }
    leaf.split = {};
    if (params_.tree.max_depth == 0 || leaf.depth < params_.tree.max_depth) {
      const NodeSplit best = BestSplit(table_, cuts_, lesson_, leaf.rows, split_, limits);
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

    Leaf left{0, parent.depth + 1, {}, parent.bounds, {}, parent.path};
    left.path.insert(column);
    Leaf right = left;
    for (const size_t row : parent.rows)
      (decision.GoesLeft(table_, row) ? left : right).rows.push_back(row);
    const std::vector<float>& directions = params_.constraints.directions;
    const float direction = column < directions.size() ? directions[column] : 0;
    for (size_t k = 0; const Rounded& output : lesson_.outputs) {
      const auto weights =
          WeightsOf({output.SumOver(left.rows), output.SumOver(right.rows)}, output.grid,
                    ParamsBelow(cuts_, column, split_), parent.bounds[k], direction);
      left.weights.push_back(weights[0]);
      right.weights.push_back(weights[1]);
      if (direction != 0) {
        (direction > 0 ? left : right).bounds[k].upper = (weights[0] + weights[1]) / 2;
        (direction > 0 ? right : left).bounds[k].lower = (weights[0] + weights[1]) / 2;
      }
      ++k;
    }
    if (params_.algorithm.version >= 2 && decision.right_categories) {
      const Rounded& first = lesson_.outputs.front();
      lesson_.has_vector_leaves
          ? SendUnseenWithBulk(parent.id, Hessian(lesson_, left), Hessian(lesson_, right))
          : SendUnseenWithBulk(parent.id, first.SumOver(left.rows).h, first.SumOver(right.rows).h);
    }
    AddLeaf(parent.id, left);
    AddLeaf(parent.id, right);
  }

  template <typename Number>
  void SendUnseenWithBulk(int32_t id, Number left_hessian, Number right_hessian) {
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
    std::swap(weights_[left], weights_[right]);
    for (const int32_t child : {left, right}) {
      const TreeNode& node = tree_.nodes[child];
      if (!node.is_leaf()) tree_.nodes[node.left].parent = tree_.nodes[node.right].parent = child;
    }
    std::swap(tree_.right_categories[left], tree_.right_categories[right]);
    std::erase_if(tree_.right_categories, [](const auto& split) { return split.second.empty(); });
  }

  const Table& table_;
  const Cuts& cuts_;
  const Lesson& lesson_;
  const Lesson& values_;
  const Params& params_;
  const Draws& draws_;
  SplitParams split_;
  Tree tree_;
  std::vector<std::vector<float>> weights_;  // By id.
  std::list<Leaf> leaves_;                   // By id.
  std::list<int32_t> to_mirror_;             // The latest split first.
};

}  // namespace

Tree GrowTree(const Table& table, const Cuts& cuts, const Lesson& lesson, const Lesson& values,
              const Params& params, const Draws& draws, float carried) {
  return Growth(table, cuts, lesson, values, params, draws).Grow(carried);
}

}  // namespace reproboost::reference
