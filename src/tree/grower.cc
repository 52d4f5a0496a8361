#include "src/tree/grower.h"

#include <algorithm>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/tree/explored_splits.h"
#include "src/tree/frontier.h"
#include "src/tree/node_splitter.h"
#include "src/tree/sampler.h"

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
      interactions_(constraints.interaction_groups),
      policies_(policies),
      algorithm_(algorithm),
      context_(context),
      grids_(workspace, workers, context) {
  workspace.SetColumnPolicies(policies_);
  explorer_ = workspace.MakeExplorer(interactions_);
}

GrownTree Grower::Grow(size_t output, const TreeParams& params, TreeKey key) {
  const TreeSample sample(params, key);
  auto explored = explorer_ ? explorer_->Explore(output, params, sample) : std::nullopt;
  GrownTree grown =
      explored ? WriteExplored(*std::move(explored), params) : GrowByLevels(output, params, sample);
  grown.tree.output = static_cast<uint32_t>(output);
  return grown;
}

GrownTree Grower::GrowByLevels(size_t output, const TreeParams& params, const TreeSample& sample) {
  const Grid grid = grids_.Choose(output);
  Sampler sampler(sample, policies_);
  TreeWriter writer(cuts_, policies_, params.split, grid, algorithm_);
  NodeSplitter splitter(workspace_, params, grid, [&](const OpenNode& node) {
    return Intersection(sampler.ColumnsFor(node.id, node.depth), InteractingColumns(node, writer));
  });
  const GradientSum total = JointSum(workers_, workspace_.StartTree(output, grid, sample.Rows()));
  return GrowFrom(writer.AddRoot(workspace_.rows(), total), splitter, writer, params);
}

GrownTree Grower::WriteExplored(ExploredTree explored, const TreeParams& params) {
  TreeWriter writer(cuts_, policies_, params.split, grids_.Accept(explored.grid), algorithm_);
  ExploredSplits splits(std::move(explored.nodes), params);
  return GrowFrom(writer.AddRoot(workspace_.rows(), explored.total), splits, writer, params);
}

template <typename Splitter>
GrownTree Grower::GrowFrom(OpenNode root, Splitter& splitter, TreeWriter& writer,
                           const TreeParams& params) {
  Frontier frontier(params);
  splitter.SearchRoot(root);
  std::vector fresh = {std::move(root)};
  while (true) {
    context_.Poll();
    for (OpenNode& node : fresh) {
      node.WillSplit() ? frontier.Add(std::move(node)) : writer.MakeLeaf(node, params.eta);
    }
    const std::vector<OpenNode> parents = frontier.TakeNext(writer.leaves());
    if (parents.empty()) break;

    fresh.clear();
    for (const OpenNode& parent : parents) {
      for (OpenNode& child : writer.MakeSplit(parent)) fresh.push_back(std::move(child));
    }
    if (params.MaySplitAgain(fresh.front().depth, writer.leaves())) {
      splitter.SplitAndSearch(parents, fresh);
    } else {
      splitter.SplitIntoLeaves(parents, fresh);
    }
  }
  for (const OpenNode& node : frontier.waiting()) writer.MakeLeaf(node, params.eta);
  return writer.TakeTree();
}

// Empty if all may.
BitSet Grower::InteractingColumns(const OpenNode& node, const TreeWriter& writer) const {
  if (!interactions_ || node.depth == 0) return {};
  const std::vector<uint32_t> path = writer.PathTo(node.id);
  BitSet allowed(WordsFor(policies_.size()));
  interactions_->view().ForEachAllowed([&](auto visit) { std::ranges::for_each(path, visit); },
                                       [&](uint32_t column) { SetBit(allowed, column); });
  return allowed;
}

}  // namespace reproboost
