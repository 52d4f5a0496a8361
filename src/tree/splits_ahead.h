#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>

#include "src/tree/frontier.h"
#include "src/tree/node_splitter.h"
#include "src/tree/tree_writer.h"

namespace reproboost {

// Answers the grower as a NodeSplitter does, for leaf-wise growth. One leaf is little work to
// share, so the best of those that wait are split along with it. The grower still takes leaves in
// its own order, and one that it never takes leaves no trace.
//
// Such children have no ids yet, so their columns must not depend on those.
class SplitsAhead {
 public:
  // The references must outlive it.
  SplitsAhead(NodeSplitter& splitter, const Frontier& frontier, const TreeWriter& writer,
              const TreeParams& params, size_t most_at_once)
      : splitter_(splitter),
        frontier_(frontier),
        writer_(writer),
        params_(params),
        most_at_once_(most_at_once) {}

  void SearchRoot(OpenNode& root) { splitter_.SearchRoot(root); }
  // Both take one parent.
  void SplitIntoLeaves(std::span<const OpenNode> parents, std::span<OpenNode> children);
  void SplitAndSearch(std::span<const OpenNode> parents, std::span<OpenNode> children);

 private:
  void SplitWithOthers(const OpenNode& parent);

  NodeSplitter& splitter_;
  const Frontier& frontier_;
  const TreeWriter& writer_;
  const TreeParams& params_;
  size_t most_at_once_;
  std::map<int32_t, std::array<OpenNode, 2>> children_;  // By their parent's id.
};

}  // namespace reproboost
