#pragma once

#include <span>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/device.h"
#include "src/backend/cuda/histograms.h"

namespace reproboost::RB_CUDA_NAMESPACE {

struct NodeHistogram {
  GradientSum total;
  const LimbSum* histogram;
};

// Finds each node's best split on the device; only those come back.
class SplitSearch {
 public:
  SplitSearch(const Device& device, const BinnedTable& table) : device_(device), table_(table) {}

  std::vector<Split> Run(std::span<const SplitQuery> queries, Histograms& histograms,
                         const Grid& grid, const SplitParams& params);

 private:
  const Device& device_;
  const BinnedTable& table_;
  DeviceBuffer<NodeHistogram> nodes_;
  DeviceBuffer<Split> by_column_;
  DeviceBuffer<Split> by_node_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
