#include "src/tree/grower.h"

#include <algorithm>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/tree/explored_splits.h"
#include "src/tree/leaf_values.h"
#include "src/tree/node_splitter.h"
#include "src/tree/sampler.h"
#include "src/tree/splits_ahead.h"

namespace reproboost {
namespace {

// Of two sets in which empty stands for everything.
BitSet Intersection(BitSet a, const BitSet& b) {
  if (a.empty()) return b;
  for (size_t word = 0; word < b.size(); ++word) a[word] &= b[word];
  return a;
}

}  // namespace

Grower::Grower(Workspace& workspace, const RowData& data, const Cuts& cuts,
               const Constraints& constraints, std::span<const ColumnPolicy> policies,
               const Algorithm& algorithm, const Context& context)
    : workspace_(workspace),
      workers_(data.workers()),
      weighted_rows_(data.total_weighted_rows()),
      cuts_(cuts),
      interactions_(constraints.interaction_groups),
      policies_(policies),
      algorithm_(algorithm),
      context_(context),
      grids_(workspace, workers_, context) {
  workspace.SetColumnPolicies(policies_);
  explorer_ = workspace.MakeExplorer(interactions_);
}

GrownTree Grower::Grow(size_t output, const TreeParams& params, TreeKey key) {
  const TreeSample sample(params, key);
  // Smoothing needs the root's sum before the first search, which an explorer does not wait for.
  const bool explores = explorer_ && !params.split.smoothing.IsOn();
  auto explored = explores ? explorer_->Explore(output, params, sample) : std::nullopt;
  GrownTree grown =
      explored ? WriteExplored(*std::move(explored), params) : GrowByLevels(output, params, sample);
  grown.tree.output = static_cast<uint32_t>(output);
  return grown;
}

GrownTree Grower::GrowVector(size_t outputs, const TreeParams& params, TreeKey key) {
  const TreeSample sample(params, key);
  const std::vector<Grid> grids = grids_.ChooseAlike(outputs);
  std::vector<GradientSum> totals = workspace_.StartVectorTree(grids, sample.Rows());
  double hessian = 0;
  for (size_t output = 0; output < outputs; ++output) {
    totals[output] = JointSum(workers_, totals[output]);
    hessian += grids[output].ToReal(totals[output]).h;
  }
  TreeWriter writer = WriterFor(grids, params);
  return GrowInWorkspace(writer.AddVectorRoot(workspace_.rows(), totals), writer, params, hessian,
                         outputs * grids.front().limbs, sample);
}

void Grower::Refit(GrownTree& latest, size_t outputs, const TreeParams& params, TreeKey key) {
  const size_t nodes = latest.tree.nodes.size();
  std::vector<Grid> grids;
  std::vector sums(outputs, std::vector<GradientSum>(nodes));
  for (size_t output = 0; output < outputs; ++output) {
    const Grid grid = grids.emplace_back(grids_.Choose(output));
    std::vector<LimbSum> limbs =
        workspace_.SumByLeaf(latest.binned, output, grid, TreeSample(params, key).Rows());
    workers_.SumEach(std::span(limbs));
    for (size_t id = 0; id < nodes; ++id)
      sums[output][latest.written_ids[id]] = CombineLimbs(&limbs[id], nodes, grid.limbs);
  }
  FitVectors(latest.tree, grids, std::move(sums), params);
}

GrownTree Grower::GrowByLevels(size_t output, const TreeParams& params, const TreeSample& sample) {
  const Grid grid = grids_.Choose(output);
  const GradientSum total = JointSum(workers_, workspace_.StartTree(output, grid, sample.Rows()));
  TreeWriter writer = WriterFor({grid}, params);
  return GrowInWorkspace(writer.AddRoot(workspace_.rows(), total), writer, params,
                         grid.ToReal(total).h, grid.limbs, sample);
}

GrownTree Grower::GrowInWorkspace(OpenNode root, TreeWriter& writer, TreeParams params,
                                  double root_hessian, size_t planes, const TreeSample& sample) {
  const double rows = static_cast<double>(weighted_rows_) * params.subsample;
  params.split.smoothing.rows_per_hessian = root_hessian > 0 ? rows / root_hessian : 0;
  Sampler sampler(sample, policies_);
  workspace_.LimitColumns(sampler.ColumnsForTree());
  NodeSplitter splitter(workspace_, params, planes, [&](const OpenNode& node) {
    return Intersection(sampler.ColumnsFor(node.id, node.depth), InteractingColumns(node, writer));
  });
  Frontier frontier(params);
  const bool needs_ids = interactions_ || params.colsample_bynode < 1;
  if (params.policy != GrowPolicy::kLossguide || needs_ids || !root.outputs.empty()) {
    return GrowFrom(std::move(root), splitter, frontier, writer, params);
  }
  // All workers must split the same nodes, whatever their threads.
  const size_t threads = workers_.is_alone() ? context_.threads() : 4;
  SplitsAhead ahead(splitter, frontier, writer, params, std::min<size_t>(8 * threads - 7, 64));
  return GrowFrom(std::move(root), ahead, frontier, writer, params);
}

TreeWriter Grower::WriterFor(std::vector<Grid> grids, const TreeParams& params) const {
  return {cuts_, workspace_.layout(), policies_, params.split, std::move(grids), algorithm_};
}

GrownTree Grower::WriteExplored(ExploredTree explored, const TreeParams& params) {
  TreeWriter writer = WriterFor({grids_.Accept(explored.grid)}, params);
  ExploredSplits splits(std::move(explored.nodes), params);
  Frontier frontier(params);
  return GrowFrom(writer.AddRoot(workspace_.rows(), explored.total), splits, frontier, writer,
                  params);
}

template <typename Splitter>
GrownTree Grower::GrowFrom(OpenNode root, Splitter& splitter, Frontier& frontier,
                           TreeWriter& writer, const TreeParams& params) {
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
