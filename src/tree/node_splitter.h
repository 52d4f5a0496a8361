#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "src/backend/workspace.h"
#include "src/rules/tree_params.h"
#include "src/tree/open_node.h"

namespace reproboost {

// Takes one tree's levels to the workspace, and keeps their histograms in bounded memory.
//
// A child's histogram is its parent's less its sibling's. Half of the budget may hold parents' for
// that. A level goes in one call if the rest suffices for it, and else in several *waves*.
class NodeSplitter {
 public:
  // The columns that a node may split on; empty if it may use all.
  using ColumnsFor = std::function<BitSet(const OpenNode&)>;

  // A histogram has `planes` sums in each slot: one for each limb of each of the tree's outputs.
  NodeSplitter(Workspace& workspace, const TreeParams& params, size_t planes,
               ColumnsFor columns_for);

  void SearchRoot(OpenNode& root);
  // Parent i has the children 2 i and 2 i + 1. Both give those their positions, and the second
  // their best splits too.
  void SplitIntoLeaves(std::span<const OpenNode> parents, std::span<OpenNode> children);
  void SplitAndSearch(std::span<const OpenNode> parents, std::span<OpenNode> children);

 private:
  void Run(const Level& level, std::span<OpenNode> children);
  SplitQuery QueryFor(const OpenNode& node, HistogramId histogram) const;
  void Accept(std::span<NodeSplit> splits, std::span<const SplitQuery> queries,
              std::span<OpenNode> nodes);
  HistogramId TakeHistogram();
  size_t InUse() const { return issued_ - free_.size(); }

  Workspace& workspace_;
  const TreeParams& params_;
  ColumnsFor columns_for_;
  size_t capacity_;
  HistogramId issued_ = 0;
  std::vector<HistogramId> free_;
};

}  // namespace reproboost
