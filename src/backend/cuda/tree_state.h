// A tree while the device grows it.
//
// It grows in *steps*. A step partitions some *parents*, sums the smaller child of each, and
// searches both children, which are then the *fresh* nodes. Nodes are numbered as they are made.
#pragma once

#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/row_order.h"
#include "src/backend/cuda/tasks.h"
#include "src/rules/grid_rule.h"
#include "src/rules/tree_params.h"

namespace reproboost::RB_CUDA_NAMESPACE {

struct DeviceNode {
  Split split;
  GradientSum total;
  WeightBounds bounds;
  RowIndex first_position;
  RowIndex rows;
  uint32_t depth;
  uint32_t parent;
  uint32_t left;       // The right child follows it. 0 while there is none.
  uint32_t histogram;  // The larger child takes over its parent's.
};

// It starts as zeros.
struct alignas(DeviceNode) TreeState {
  GridChoice choice;  // Its grid has no limbs if a gradient is not finite.
  Grid grid;          // The same, but with no limbs unless they are as many as the host expects.
  bool is_full;

  uint32_t nodes;
  uint32_t first_fresh;
  uint32_t first_fresh_id;  // The grower's. Right only if that decides which columns are drawn.
  uint32_t parents;
  uint32_t sums;
  uint32_t searches;

  // Under lossguide: how far the serial order is known, and the sizes of two heaps.
  uint32_t leaves;
  uint32_t parents_used;
  uint32_t frontier;
  uint32_t candidates;
};

struct RankedNode {
  uint64_t priority;
  uint32_t node;

  constexpr bool operator<(const RankedNode& other) const { return priority < other.priority; }
};

// Where all of it is, on the device.
struct TreeJob {
  TreeParams params;
  // How many leaves a step may split, best first; or 0 if it splits every fresh node.
  uint32_t leaves_ahead;
  uint32_t most_splits;  // There is room for that many parents in all.
  int limbs;
  RowIndex rows;

  TreeState* state;
  DeviceNode* nodes;
  BitWord* right_codes;
  size_t code_words;
  LimbSum* histograms;
  size_t histogram_length;
  RankedNode* frontier;
  RankedNode* candidates;

  uint32_t* parents;
  PartitionTask* partitions;
  SumTask* sums;
  SearchTask* searches;

  OrderView order;
  const ColumnBins* columns;
  const ColumnPolicy* policies;

  __device__ bool IsWorthwhile(uint32_t node) const {
    return params.IsWorthwhile(nodes[node].split.candidate.gain);
  }
  __device__ uint32_t SplitsSoFar() const { return state->nodes / 2; }
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
