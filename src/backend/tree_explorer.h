// The level loop inside a back end, for one that loses time whenever the grower waits for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "src/backend/level.h"
#include "src/rules/grid_rule.h"
#include "src/rules/tree_sample.h"

namespace reproboost {

struct ExploredNode {
  NodeSplit split;  // Its best, which need not be worthwhile.
  uint32_t left;    // The right child follows it. 0 unless the children were searched.
};

struct ExploredTree {
  GridChoice grid;
  GradientSum total;
  // The root first. They include every node whose split the grow policy needs, and maybe others.
  std::vector<ExploredNode> nodes;
};

class TreeExplorer {
 public:
  virtual ~TreeExplorer() = default;

  // Empty if the tree must be grown level by level: a gradient is not finite, or the histograms
  // would pass their budget.
  virtual std::optional<ExploredTree> Explore(size_t output, const TreeParams& params,
                                              const TreeSample& sample) = 0;
};

}  // namespace reproboost
