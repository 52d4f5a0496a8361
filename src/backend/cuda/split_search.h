#pragma once

#include <span>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/device.h"
#include "src/backend/cuda/histograms.h"
#include "src/rules/split_scan.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Finds each node's best split on the device; only those come back.
class SplitSearch {
 public:
  SplitSearch(const Device& device, const BinnedTable& table) : device_(device), table_(table) {}

  void SetPolicies(std::span<const ColumnPolicy> policies) { policies_.Upload(policies); }
  std::vector<NodeSplit> Run(std::span<const SplitQuery> queries, const Histograms& histograms,
                             const Grid& grid, const SplitParams& params);

 private:
  void AddRightCodes(std::span<NodeSplit> splits);

  const Device& device_;
  const BinnedTable& table_;
  DeviceBuffer<ColumnPolicy> policies_;
  DeviceBuffer<BitWord> allowed_;
  DeviceBuffer<NodeSearch> nodes_;
  DeviceBuffer<Split> by_column_;
  DeviceBuffer<Split> by_node_;
  DeviceBuffer<BitWord> right_codes_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
