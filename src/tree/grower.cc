#include "src/tree/grower.h"

#include <cmath>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/runtime/error.h"
#include "src/tree/frontier.h"
#include "src/tree/node_splitter.h"
#include "src/tree/tree_writer.h"

namespace reproboost {
namespace {

// Of two sets in which empty stands for everything.
BitSet Intersection(BitSet a, const BitSet& b) {
  if (a.empty()) return b;
  for (size_t word = 0; word < b.size(); ++word) a[word] &= b[word];
  return a;
}

}  // namespace

Grower::Grower(Workspace& workspace, Workers& workers, const Cuts& cuts,
               const Constraints& constraints, std::span<const ColumnPolicy> policies,
               const Algorithm& algorithm, const Context& context)
    : workspace_(workspace),
      workers_(workers),
      cuts_(cuts),
      constraints_(constraints),
      policies_(policies),
      algorithm_(algorithm),
      context_(context) {
  workspace.SetColumnPolicies(policies_);
}

GrownTree Grower::Grow(size_t output, const TreeParams& params, TreeKey key) {
  const Grid grid = ChooseTreeGrid(output);
  Sampler sampler(params, policies_, key);
  TreeWriter writer(cuts_, policies_, params.split, grid, algorithm_);
  NodeSplitter splitter(workspace_, params, grid, [&](const OpenNode& node) {
    return Intersection(sampler.ColumnsFor(node.id, node.depth),
                        constraints_.AllowedAfter(writer.PathTo(node.id), policies_.size()));
  });
  Frontier frontier(params);
  GrownTree grown;
  const auto close = [&](const OpenNode& node) {
    grown.leaves.push_back(writer.MakeLeaf(node, params.eta));
    grown.leaf_ids.push_back(node.id);
  };

  const GradientSum own_total = workspace_.StartTree(output, grid, sampler.Rows());
  std::vector fresh = {writer.AddRoot(workspace_.rows(), JointSum(workers_, own_total))};
  splitter.SearchRoot(fresh.front());
  while (true) {
    context_.Poll();
    for (OpenNode& node : fresh) {
      node.WillSplit() ? frontier.Add(std::move(node)) : close(node);
    }
    const std::vector<OpenNode> parents = frontier.TakeNext(writer.leaves());
    if (parents.empty()) break;

    fresh.clear();
    for (const OpenNode& parent : parents) {
      for (OpenNode& child : writer.MakeSplit(parent)) fresh.push_back(std::move(child));
    }
    if (params.MaySplitAt(fresh.front().depth) && params.MayAddLeafTo(writer.leaves())) {
      splitter.SplitAndSearch(parents, fresh);
    } else {
      splitter.SplitIntoLeaves(parents, fresh);
    }
  }
  for (const OpenNode& node : frontier.waiting()) close(node);
  grown.tree = writer.TakeTree(grown.leaf_ids);
  grown.tree.output = static_cast<uint32_t>(output);
  return grown;
}

Grid Grower::ChooseTreeGrid(size_t output) {
  const ExponentVotes votes = workspace_.CountExponents(output);
  if (!AllFinite(votes)) RejectGradients(output);
  const GridChoice choice = ChooseGrid(workers_.Sum(votes));
  if (choice.capped && !std::exchange(warned_of_cap_, true)) {
    context_.Warn(Concat("the gradients span more than ", kMaxLimbs * kLimbBits,
                         " bits, so the small ones lose precision; the model is still ",
                         "reproducible, but check for extreme labels or weights"));
  }
  return choice.grid;
}

void Grower::RejectGradients(size_t output) const {
  const auto [g, h] = workspace_.ReadGradients(output);
  size_t row = 0;
  while (row + 1 < g.size() && std::isfinite(g[row]) && std::isfinite(h[row])) ++row;
  Reject("row ", row, ", output ", output, ": the gradient is not finite; ",
         "scale labels or weights down, or lower eta if the training diverges");
}

}  // namespace reproboost
