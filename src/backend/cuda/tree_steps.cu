#include "src/backend/cuda/tree_steps.h"

#include "src/backend/cuda/best_first.h"
#include "src/backend/cuda/warp.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void GridKernel(TreeJob job, const ExponentVotes* votes) {
  if (threadIdx.x != 0 || !AllFinite(*votes)) return;
  job.state->choice = ChooseGrid(*votes);
  if (job.state->choice.grid.limbs == job.limbs) job.state->grid = job.state->choice.grid;
}

__device__ LimbSum* HistogramOf(const TreeJob& job, const DeviceNode& node) {
  return job.histograms + node.histogram * job.histogram_length;
}

__device__ SumTask SumTaskFor(const TreeJob& job, const DeviceNode& node, uint64_t end) {
  return {job.order.At(node.depth) + node.first_position, node.rows, HistogramOf(job, node), end};
}

__device__ SearchTask SearchTaskFor(const TreeJob& job, uint32_t index, const LimbSum* sibling) {
  DeviceNode& node = job.nodes[index];
  return {node.total, node.bounds, HistogramOf(job, node),
          sibling,    &node.split, job.right_codes + index * job.code_words};
}

__global__ void RootKernel(TreeJob job, const LimbSum* sums) {
  TreeState& state = *job.state;
  if (threadIdx.x != 0 || state.grid.limbs == 0) return;
  job.nodes[0] = {{}, CombineLimbs(sums, 1, job.limbs), {}, 0, job.rows, 0, 0, 0, 0};
  job.sums[0] = SumTaskFor(job, job.nodes[0], SumTask::CostOf(job.rows));
  job.searches[0] = SearchTaskFor(job, 0, nullptr);
  state.nodes = state.leaves = state.sums = state.searches = 1;
}

// Calls visit(index, sum through it) on each index below `count`, and returns the whole sum. All
// threads of the block together.
template <typename AmountOf, typename Visit>
__device__ uint64_t ForEachRunningSum(uint32_t count, AmountOf amount_of, Visit visit) {
  uint64_t before = 0;
  for (uint32_t index = threadIdx.x; index - threadIdx.x < count; index += blockDim.x) {
    const LaneSums<uint64_t> sums = SumThreads(index < count ? amount_of(index) : 0);
    if (index < count) visit(index, before + sums.through_own);
    before += sums.total;
  }
  return before;
}

// All or none: where max_leaves cuts a level short, its children stay leaves.
__device__ uint32_t ChooseWholeLevel(const TreeJob& job) {
  const uint32_t first = job.state->first_fresh;
  const auto count = static_cast<uint32_t>(ForEachRunningSum(
      job.state->nodes - first, [&](uint32_t i) { return job.IsWorthwhile(first + i) ? 1 : 0; },
      [&](uint32_t i, uint64_t chosen) {
        if (job.IsWorthwhile(first + i) && chosen <= job.most_splits)
          job.parents[chosen - 1] = first + i;
      }));
  const size_t leaves = job.SplitsSoFar() + 1 + count;
  return count > 0 && job.params.MaySplitAgain(job.nodes[first].depth + 1, leaves) ? count : 0;
}

// One block.
__global__ void ParentsKernel(TreeJob job) {
  TreeState& state = *job.state;
  uint32_t count = 0;
  if (job.leaves_ahead == 0) {
    count = ChooseWholeLevel(job);
  } else if (threadIdx.x == 0) {
    count = BestFirst(job).ChooseParents();
  }
  if (threadIdx.x == 0) {
    state.is_full = state.is_full || job.SplitsSoFar() + count > job.most_splits;
    state.parents = state.is_full ? 0 : count;
  }
  __syncthreads();

  const auto task_for = [&](uint32_t i) {
    const uint32_t index = job.parents[i];
    const DeviceNode& node = job.nodes[index];
    const SplitRule rule = node.split.candidate.rule;
    return job.order.TaskFor(
        {node.first_position, size_t{node.first_position} + node.rows}, node.depth, rule,
        job.columns[rule.column].is_categorical ? job.right_codes + index * job.code_words
                                                : nullptr);
  };
  ForEachRunningSum(
      state.parents, [&](uint32_t i) { return task_for(i).end; },
      [&](uint32_t i, uint64_t end) {
        job.partitions[i] = task_for(i);
        job.partitions[i].end = end;
      });
}

__device__ void AddChildren(const TreeJob& job, uint32_t i, uint32_t first_child,
                            uint64_t cost_end) {
  const uint32_t index = job.parents[i];
  DeviceNode& parent = job.nodes[index];
  const GradientSum left = parent.split.left;
  const GradientSum right = parent.total - left;
  const Grid grid = job.state->grid;
  const auto bounds = parent.bounds.Divided(
      job.policies[parent.split.candidate.rule.column].direction,
      job.params.split.Weight(grid.ToReal(left)), job.params.split.Weight(grid.ToReal(right)));
  const RowIndex left_rows = job.partitions[i].left_rows();
  DeviceNode* children = job.nodes + first_child;
  children[0] = {{},    left, bounds[0],       parent.first_position, left_rows, parent.depth + 1,
                 index, 0,    parent.histogram};
  children[1] = {{},
                 right,
                 bounds[1],
                 parent.first_position + left_rows,
                 parent.rows - left_rows,
                 parent.depth + 1,
                 index,
                 0,
                 parent.histogram};
  parent.left = first_child;

  const uint32_t smaller = children[0].rows > children[1].rows ? 1 : 0;
  children[smaller].histogram = first_child / 2 + 1;
  job.sums[i] = SumTaskFor(job, children[smaller], cost_end);
  job.searches[2 * i + smaller] = SearchTaskFor(job, first_child + smaller, nullptr);
  job.searches[2 * i + 1 - smaller] =
      SearchTaskFor(job, first_child + 1 - smaller, job.sums[i].histogram);
}

// One block.
__global__ void ChildrenKernel(TreeJob job) {
  TreeState& state = *job.state;
  const uint32_t first = state.nodes;
  const uint32_t count = state.parents;
  ForEachRunningSum(
      count,
      [&](uint32_t i) {
        const PartitionTask& task = job.partitions[i];
        return SumTask::CostOf(Least(task.left_rows(), task.rows - task.left_rows()));
      },
      [&](uint32_t i, uint64_t end) { AddChildren(job, i, first + 2 * i, end); });
  __syncthreads();
  if (threadIdx.x != 0) return;
  state.first_fresh = first;
  state.first_fresh_id = job.leaves_ahead == 0 ? first : 2 * state.leaves - 1;
  state.nodes = first + 2 * count;
  state.sums = count;
  state.searches = 2 * count;
}

}  // namespace

void ChooseGridOn(const Device& device, const TreeJob& job, const ExponentVotes* votes) {
  device.Launch("choose the grid", GridKernel, {1, kWarpSize}, job, votes);
}

void MakeRoot(const Device& device, const TreeJob& job, const LimbSum* sums) {
  device.Launch("make the root", RootKernel, {1, kWarpSize}, job, sums);
}

void ChooseParents(const Device& device, const TreeJob& job) {
  device.Launch("choose parents", ParentsKernel, device.BlockEach(1, kThreadSumsBytes), job);
}

void MakeChildren(const Device& device, const TreeJob& job) {
  device.Launch("make children", ChildrenKernel, device.BlockEach(1, kThreadSumsBytes), job);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
