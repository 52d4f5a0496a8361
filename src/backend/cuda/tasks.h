// The work of one level, as the kernels take it. The host uploads these when the grower asks for a
// level, and other kernels write them when the device runs the level loop itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/threads.h"
#include "src/data/row_data.h"
#include "src/rules/split.h"

namespace reproboost::RB_CUDA_NAMESPACE {

template <typename Task>
struct TaskList {
  Task* tasks;
  size_t most;                      // Launches are sized by this.
  const uint32_t* count = nullptr;  // On the device. Null if there are `most`.

  __device__ size_t size() const { return count == nullptr ? most : *count; }
  __device__ Task& operator[](size_t index) const { return tasks[index]; }

  // The tasks lie along a line, each as long as its work. These are for a list that is not empty.
  __device__ size_t Length() const { return tasks[size() - 1].end; }
  __device__ size_t IndexAt(size_t point) const {
    return PartitionPoint({0, size()}, [&](size_t i) { return tasks[i].end <= point; });
  }
  __device__ size_t StartOf(size_t index) const { return index == 0 ? 0 : tasks[index - 1].end; }
};

struct PartitionTask {
  const RowIndex* from;
  RowIndex* to;
  RowIndex rows;
  SplitRule rule;
  const BitWord* right_codes;  // Null unless the column is categorical.
  uint64_t end;                // In tiles.
  uint64_t placed = 0;         // So far: left rows in the low half, and right rows in the high.

  RB_HOST_DEVICE RowIndex left_rows() const { return static_cast<RowIndex>(placed); }
};

struct SumTask {
  const RowIndex* rows;
  RowIndex count;
  LimbSum* histogram;  // Zero beforehand.
  uint64_t end;        // In CostOf.

  // In rows. Clearing and flushing shared memory cost about a thousand, and a small node skips
  // them.
  RB_HOST_DEVICE static uint64_t CostOf(uint64_t rows) {
    return rows + (rows < 256 ? 4 * rows : 1024);
  }
};

struct SearchTask {
  GradientSum total;
  WeightBounds bounds;
  LimbSum* histogram;
  const LimbSum* sibling;  // If set, the histogram holds the parent's sums, and first loses these.
  Split* best;
  BitWord* right_codes;  // Written if the best is categorical.
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
