#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/tree_explorer.h"
#include "src/rules/tree_params.h"
#include "src/tree/open_node.h"

namespace reproboost {

// Answers the grower as a NodeSplitter does, from what a back end has found already. The grower
// takes nodes in its own order, so whatever was explored beyond them leaves no trace.
class ExploredSplits {
 public:
  ExploredSplits(std::vector<ExploredNode> nodes, const TreeParams& params);

  void SearchRoot(OpenNode& root) { Accept(0, root); }
  void SplitIntoLeaves(std::span<const OpenNode> /*parents*/, std::span<OpenNode> /*children*/) {}
  void SplitAndSearch(std::span<const OpenNode> parents, std::span<OpenNode> children);

 private:
  void Accept(uint32_t place, OpenNode& node);

  std::vector<ExploredNode> nodes_;
  const TreeParams& params_;
  std::vector<uint32_t> places_;  // By the grower's id.
};

}  // namespace reproboost
