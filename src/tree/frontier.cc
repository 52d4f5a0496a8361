#include "src/tree/frontier.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace reproboost {
namespace {

bool ComesLater(const OpenNode& a, const OpenNode& b) {
  return LeafPriority(a.split.candidate.gain, a.id) < LeafPriority(b.split.candidate.gain, b.id);
}

}  // namespace

void Frontier::Add(OpenNode node) {
  nodes_.push_back(std::move(node));
  if (params_.policy == GrowPolicy::kLossguide) std::ranges::push_heap(nodes_, ComesLater);
}

std::vector<OpenNode> Frontier::TakeNext(size_t leaves) {
  if (nodes_.empty() || !params_.MayAddLeafTo(leaves)) return {};
  auto first = nodes_.begin();
  auto last = nodes_.end();
  if (params_.policy == GrowPolicy::kLossguide) {
    std::ranges::pop_heap(nodes_, ComesLater);
    first = last - 1;
  } else if (params_.max_leaves != 0) {
    last = first + static_cast<ptrdiff_t>(std::min(nodes_.size(), params_.max_leaves - leaves));
  }
  std::vector<OpenNode> taken(std::make_move_iterator(first), std::make_move_iterator(last));
  nodes_.erase(first, last);
  return taken;
}

// The top of the heap has most of them.
std::vector<const OpenNode*> Frontier::AmongBest(size_t count) const {
  std::vector<const OpenNode*> best;
  for (size_t i = 0; i < std::min(nodes_.size(), 4 * count); ++i) best.push_back(&nodes_[i]);
  if (best.size() <= count) return best;
  std::ranges::nth_element(best, best.begin() + static_cast<ptrdiff_t>(count),
                           [](const OpenNode* a, const OpenNode* b) { return ComesLater(*b, *a); });
  best.resize(count);
  return best;
}

}  // namespace reproboost
