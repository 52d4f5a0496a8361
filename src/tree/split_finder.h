#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "src/backend/workspace.h"
#include "src/tree/tree_params.h"

namespace reproboost {

// A node that is still a leaf, and may yet be split.
struct OpenNode {
  int32_t id = 0;
  size_t depth = 0;
  Range positions;
  GradientSum sum{};
  Split split{};                         // With a gain of zero unless it is worthwhile.
  std::optional<HistogramId> histogram;  // Set if it is kept for the children.

  bool WillSplit() const { return split.candidate.gain > 0; }
};

// Finds the splits of one tree's nodes, in bounded memory.
//
// A child's histogram is its parent's less its sibling's, so only the smaller child is built. Half
// of the budget may hold histograms for that; the other half serves the nodes in waves.
class SplitFinder {
 public:
  SplitFinder(Workspace& workspace, const TreeParams& params, const Grid& grid);

  void FindForRoot(OpenNode& root);
  // Parent i has the children 2 i and 2 i + 1.
  void FindForChildren(std::span<const OpenNode> parents, std::span<OpenNode> children);

 private:
  HistogramId Build(OpenNode& node);
  void Enlist(OpenNode& node, HistogramId histogram);
  void FinishWave();
  size_t InUse() const { return issued_ - free_.size(); }

  Workspace& workspace_;
  const TreeParams& params_;
  size_t capacity_;
  HistogramId issued_ = 0;
  std::vector<HistogramId> free_;

  std::vector<OpenNode*> wave_;
  std::vector<SplitQuery> queries_;  // One for each node of the wave.
  std::vector<HistogramBuild> builds_;
  std::vector<HistogramSubtraction> subtractions_;
};

}  // namespace reproboost
