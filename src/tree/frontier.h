#pragma once

#include <cstddef>
#include <vector>

#include "src/rules/tree_params.h"
#include "src/tree/open_node.h"

namespace reproboost {

// The nodes that have a worthwhile split, and the order in which the grow policy takes them.
class Frontier {
 public:
  explicit Frontier(const TreeParams& params) : params_(params) {}

  // In ascending order of id.
  void Add(OpenNode node);
  // Those to split now in a tree with this many leaves: a level, the best one, or none.
  std::vector<OpenNode> TakeNext(size_t leaves);
  // Under lossguide, up to so many that are likely to be taken next.
  std::vector<const OpenNode*> AmongBest(size_t count) const;
  const std::vector<OpenNode>& waiting() const { return nodes_; }

 private:
  const TreeParams& params_;
  std::vector<OpenNode> nodes_;  // A heap under lossguide.
};

}  // namespace reproboost
