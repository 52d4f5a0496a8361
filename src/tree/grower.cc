#include "src/tree/grower.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "src/runtime/error.h"
#include "src/tree/split_finder.h"

namespace reproboost {
namespace {

// Turns integer sums and bins into the floats of a model's tree.
class TreeWriter {
 public:
  TreeWriter(const Cuts& cuts, const TreeParams& params, const Grid& grid)
      : cuts_(cuts), params_(params), grid_(grid) {}

  OpenNode AddNode(int32_t parent, size_t depth, Range positions, GradientSum sum) {
    const RealSum real = grid_.ToReal(sum);
    TreeNode& node = nodes_.emplace_back();
    node.parent = parent;
    node.hessian = static_cast<float>(real.h);
    node.base_weight = params_.split.Weight(real);
    return {static_cast<int32_t>(nodes_.size() - 1), depth, positions, sum, {}, {}};
  }

  LeafRows MakeLeaf(const OpenNode& open) {
    TreeNode& node = nodes_[open.id];
    node.value = node.base_weight * params_.eta;
    if (!std::isfinite(node.value)) {
      Reject("a leaf's value overflows float32; scale the labels down, lower eta, or set lambda ",
             "or max_delta_step");
    }
    // XGBoost scales this on every leaf but a lone root.
    if (node.parent != kNoNode) node.base_weight = node.value;
    return {open.positions, node.value};
  }

  void MakeSplit(const OpenNode& open, size_t left_rows, std::vector<OpenNode>& children) {
    const auto [gain, rule] = open.split.candidate;
    const Range all = open.positions;
    const size_t middle = all.begin + left_rows;
    const size_t depth = open.depth + 1;
    children.push_back(AddNode(open.id, depth, {all.begin, middle}, open.split.left));
    children.push_back(AddNode(open.id, depth, {middle, all.end}, open.sum - open.split.left));

    TreeNode& node = nodes_[open.id];
    node.right = children.back().id;
    node.left = node.right - 1;
    node.feature = rule.column;
    node.value = rule.boundary == 0 ? -FLT_MAX : cuts_.Of(rule.column)[rule.boundary - 1];
    node.missing_left = rule.missing_left;
    node.gain = gain;
  }

  std::vector<TreeNode> TakeNodes() { return std::move(nodes_); }

 private:
  const Cuts& cuts_;
  const TreeParams& params_;
  Grid grid_;
  std::vector<TreeNode> nodes_;
};

}  // namespace

Grower::Grower(Workspace& workspace, size_t rows, const Cuts& cuts, const TreeParams& params,
               const Context& context)
    : workspace_(workspace), rows_(rows), cuts_(cuts), params_(params), context_(context) {}

Tree Grower::Grow(size_t output) {
  const Grid grid = ChooseTreeGrid(output);
  TreeWriter writer(cuts_, params_, grid);
  SplitFinder finder(workspace_, params_, grid);
  std::vector<LeafRows> leaves;

  std::vector level = {writer.AddNode(kNoNode, 0, {0, rows_}, workspace_.StartTree(output, grid))};
  finder.FindForRoot(level.front());
  for (size_t depth = 0; !level.empty(); ++depth) {
    context_.Poll();
    std::vector<OpenNode> parents;
    std::vector<NodePartition> partitions;
    for (const OpenNode& node : level) {
      if (node.WillSplit()) {
        parents.push_back(node);
        partitions.push_back({node.positions, node.split.candidate.rule});
      } else {
        leaves.push_back(writer.MakeLeaf(node));
      }
    }
    if (parents.empty()) break;

    const std::vector<RowIndex> left_rows = workspace_.Partition(partitions);
    level.clear();
    for (size_t i = 0; i < parents.size(); ++i) writer.MakeSplit(parents[i], left_rows[i], level);
    if (params_.MaySplitAt(depth + 1)) finder.FindForChildren(parents, level);
  }
  workspace_.AddLeaves(output, leaves);

  Tree tree;
  tree.output = static_cast<uint32_t>(output);
  tree.nodes = writer.TakeNodes();
  return tree;
}

Grid Grower::ChooseTreeGrid(size_t output) {
  const ExponentVotes votes = workspace_.CountExponents(output);
  if (!AllFinite(votes)) RejectGradients(output);
  const GridChoice choice = ChooseGrid(votes);
  if (choice.capped && !std::exchange(warned_of_cap_, true)) {
    context_.Warn(Concat("the gradients span more than ", kMaxLimbs * kLimbBits,
                         " bits, so the small ones lose precision; the model is still ",
                         "reproducible, but check for extreme labels or weights"));
  }
  return choice.grid;
}

void Grower::RejectGradients(size_t output) const {
  const std::vector<GradientPair> pairs = workspace_.ReadGradients(output);
  const auto bad = std::ranges::find_if(
      pairs, [](GradientPair pair) { return !std::isfinite(pair.g) || !std::isfinite(pair.h); });
  Reject("row ", bad - pairs.begin(), ", output ", output, ": the gradient is not finite; ",
         "scale labels or weights down, or lower eta if the training diverges");
}

}  // namespace reproboost
