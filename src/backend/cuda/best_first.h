// Lossguide without a wait for each leaf.
//
// The grower splits one leaf at a time, and needs its children's gains to choose the next. The
// device follows that order for as far as the nodes searched so far decide it. It then splits the
// leaf that blocks the order, and with it the most promising others, which the order is likely to
// reach. Those that it never reaches cost some time, and leave no trace in the tree.
#pragma once

#include <algorithm>
#include <cstdint>
#include "src/backend/cuda/tree_state.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// For one thread.
class BestFirst {
 public:
  __device__ explicit BestFirst(const TreeJob& job) : job_(job), state_(*job.state) {}

  // Writes the next step's parents, and returns how many they are.
  __device__ uint32_t ChooseParents() {
    for (uint32_t node = state_.first_fresh; node < state_.nodes; ++node) {
      if (node == 0) Offer(job_.frontier, state_.frontier, node, 0);
      if (job_.leaves_ahead > 1 && job_.params.MaySplitAt(job_.nodes[node].depth + 1)) {
        Offer(job_.candidates, state_.candidates, node, node);
      }
    }
    if (!FollowSerialOrder()) return 0;

    const uint32_t blocking = job_.frontier[0].node;
    uint32_t count = 0;
    job_.parents[count++] = blocking;
    while (state_.candidates > 0 && MayGuess(count)) {
      const uint32_t node = TakeBest(job_.candidates, state_.candidates);
      if (node != blocking && job_.nodes[node].left == 0) job_.parents[count++] = node;
    }
    return count;
  }

 private:
  // Returns whether it has stopped at a leaf whose children are wanted and not yet known.
  __device__ bool FollowSerialOrder() {
    while (state_.frontier > 0 && job_.params.MayAddLeafTo(state_.leaves)) {
      const DeviceNode& next = job_.nodes[job_.frontier[0].node];
      const bool wants_children = job_.params.MaySplitAgain(next.depth + 1, state_.leaves + 1);
      if (wants_children && next.left == 0) return true;
      TakeBest(job_.frontier, state_.frontier);
      for (uint32_t side = 0; wants_children && side < 2; ++side) {
        Offer(job_.frontier, state_.frontier, next.left + side, 2 * state_.leaves - 1 + side);
      }
      state_.parents_used += wants_children ? 1 : 0;
      ++state_.leaves;
    }
    return false;
  }

  // Guesses that have not come true stay fewer than the tree's leaves, which bounds the memory.
  __device__ bool MayGuess(uint32_t chosen) const {
    const size_t splits = job_.SplitsSoFar() + chosen;
    return chosen < job_.leaves_ahead && job_.params.MayAddLeafTo(state_.leaves + chosen + 1) &&
           splits - state_.parents_used < job_.params.max_leaves && splits < job_.most_splits;
  }

  __device__ void Offer(RankedNode* heap, uint32_t& size, uint32_t node, uint32_t id) const {
    if (!job_.IsWorthwhile(node)) return;
    heap[size++] = {LeafPriority(job_.nodes[node].split.candidate.gain, id), node};
    std::push_heap(heap, heap + size);
  }

  __device__ static uint32_t TakeBest(RankedNode* heap, uint32_t& size) {
    std::pop_heap(heap, heap + size);
    return heap[--size].node;
  }

  const TreeJob& job_;
  TreeState& state_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
