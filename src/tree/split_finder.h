#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "src/backend/workspace.h"
#include "src/tree/open_node.h"
#include "src/tree/tree_params.h"

namespace reproboost {

// Finds the splits of one tree's nodes, in bounded memory.
//
// A child's histogram is its parent's less its sibling's, so only the smaller child is built. Half
// of the budget may hold histograms for that; the other half serves the nodes in waves.
class SplitFinder {
 public:
  // The columns that a node may split on; empty if it may use all.
  using ColumnsFor = std::function<BitSet(const OpenNode&)>;

  SplitFinder(Workspace& workspace, Workers& workers, const TreeParams& params, const Grid& grid,
              ColumnsFor columns_for);

  void FindForRoot(OpenNode& root);
  // Parent i has the children 2 i and 2 i + 1.
  void FindForChildren(std::span<const OpenNode> parents, std::span<OpenNode> children);

 private:
  HistogramId Build(OpenNode& node);
  void Enlist(OpenNode& node, HistogramId histogram);
  void FinishWave();
  void AddOtherWorkers();
  size_t InUse() const { return issued_ - free_.size(); }

  Workspace& workspace_;
  Workers& workers_;
  const TreeParams& params_;
  ColumnsFor columns_for_;
  size_t capacity_;
  HistogramId issued_ = 0;
  std::vector<HistogramId> free_;

  std::vector<OpenNode*> wave_;
  std::vector<SplitQuery> queries_;  // One for each node of the wave.
  std::vector<HistogramBuild> builds_;
  std::vector<HistogramSubtraction> subtractions_;
};

}  // namespace reproboost
