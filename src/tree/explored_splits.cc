#include "src/tree/explored_splits.h"

#include <utility>

#include "src/runtime/error.h"

namespace reproboost {

ExploredSplits::ExploredSplits(std::vector<ExploredNode> nodes, const TreeParams& params)
    : nodes_(std::move(nodes)), params_(params) {}

void ExploredSplits::SplitAndSearch(std::span<const OpenNode> parents,
                                    std::span<OpenNode> children) {
  for (size_t i = 0; i < parents.size(); ++i) {
    const uint32_t left = nodes_[places_[parents[i].id]].left;
    if (left == 0) Fail(ErrorKind::kDevice, "the device has not split node ", parents[i].id);
    Accept(left, children[2 * i]);
    Accept(left + 1, children[2 * i + 1]);
  }
}

void ExploredSplits::Accept(uint32_t place, OpenNode& node) {
  places_.resize(node.id + 1);
  places_.back() = place;
  NodeSplit& split = nodes_.at(place).split;
  if (params_.IsWorthwhile(split.candidate.gain)) node.split = std::move(split);
}

}  // namespace reproboost
