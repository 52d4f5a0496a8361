#include "src/tree/splits_ahead.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace reproboost {

void SplitsAhead::SplitIntoLeaves(std::span<const OpenNode> parents, std::span<OpenNode> children) {
  const auto found = children_.extract(parents.front().id);
  if (!found) return splitter_.SplitIntoLeaves(parents, children);
  for (size_t side = 0; side < 2; ++side) children[side].positions = found.mapped()[side].positions;
}

void SplitsAhead::SplitAndSearch(std::span<const OpenNode> parents, std::span<OpenNode> children) {
  if (!children_.contains(parents.front().id)) SplitWithOthers(parents.front());
  const auto found = children_.extract(parents.front().id);
  for (size_t side = 0; side < 2; ++side) {
    found.mapped()[side].id = children[side].id;
    children[side] = std::move(found.mapped()[side]);
  }
}

void SplitsAhead::SplitWithOthers(const OpenNode& parent) {
  // Their own children compete for the splits that are left, so only a third are counted on.
  const size_t likely =
      params_.max_leaves == 0 ? most_at_once_ : (params_.max_leaves - writer_.leaves()) / 3;
  std::vector<OpenNode> parents = {parent};
  for (const OpenNode* node : frontier_.AmongBest(std::min(likely, most_at_once_ - 1))) {
    if (!children_.contains(node->id) && params_.MaySplitAt(node->depth + 1))
      parents.push_back(*node);
  }
  std::vector<OpenNode> children;
  for (const OpenNode& node : parents) {
    for (OpenNode& child : writer_.ChildrenOf(node)) children.push_back(std::move(child));
  }
  splitter_.SplitAndSearch(parents, children);
  for (size_t i = 0; i < parents.size(); ++i) {
    children_[parents[i].id] = {std::move(children[2 * i]), std::move(children[2 * i + 1])};
  }
}

}  // namespace reproboost
