#pragma once

#include <cstddef>
#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/tasks.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// A partition moves a node's rows to the same positions of the other buffer, so nodes at even
// depths have theirs in the first. Within a node, the order follows the device's scheduling.
struct OrderView {
  RowIndex* even;
  RowIndex* odd;
  size_t tile_rows;

  RB_HOST_DEVICE RowIndex* At(size_t depth) const { return depth % 2 == 0 ? even : odd; }

  // The caller must add the tiles of the tasks before it to `end`.
  RB_HOST_DEVICE PartitionTask TaskFor(Range positions, size_t depth, SplitRule rule,
                                       const BitWord* right_codes) const {
    return {At(depth) + positions.begin,
            At(depth + 1) + positions.begin,
            static_cast<RowIndex>(positions.size()),
            rule,
            right_codes,
            positions.ChunkCount(tile_rows)};
  }
};

// Which row is at each position.
class RowOrder {
 public:
  RowOrder(const Device& device, const BinnedTable& table, size_t rows);

  size_t size() const { return even_.size(); }
  OrderView view() const;

  void Partition(TaskList<PartitionTask> tasks) const;

 private:
  const Device& device_;
  const BinnedTable& table_;
  DeviceBuffer<RowIndex> even_;
  DeviceBuffer<RowIndex> odd_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
