#pragma once

#include <span>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/device.h"
#include "src/backend/tiles.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// A ParentNode on the device.
struct DevicePartition {
  Range positions;
  SplitRule rule;
  const BitWord* right_codes;  // Null unless the column is categorical.
};

// Which row is at each position. Within a node, the order follows the device's scheduling.
class RowOrder {
 public:
  RowOrder(const Device& device, size_t rows);

  const RowIndex* rows() const { return rows_.data(); }
  size_t size() const { return rows_.size(); }

  void Reset();
  std::vector<RowIndex> Partition(std::span<const ParentNode> nodes, const BinnedTable& table);
  void AddLeaves(std::span<const LeafRows> leaves, float* margins);

 private:
  size_t TileRows() const;
  const DevicePartition* Upload(std::span<const ParentNode> nodes);

  const Device& device_;
  DeviceBuffer<RowIndex> rows_;
  DeviceBuffer<RowIndex> scratch_;
  DeviceBuffer<Tile> tiles_;
  DeviceBuffer<DevicePartition> nodes_;
  DeviceBuffer<BitWord> right_codes_;
  DeviceBuffer<LeafRows> leaves_;
  DeviceBuffer<RowIndex> placed_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
