#pragma once

#include <cstdint>
#include <vector>
#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/gradients.h"
#include "src/rules/binned_tree.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Each row finds its own leaf, in the order of the rows. So a tree's last level needs no partition,
// and margins are read and written side by side.
class Leaves {
 public:
  Leaves(const Device& device, const BinnedTable& table, size_t rows)
      : device_(device), table_(table), rows_(rows) {}

  void AddTo(float* margins, const BinnedTree& tree);
  std::vector<uint32_t> OfEachRow(const BinnedTree& tree);
  std::vector<LimbSum> Sum(const BinnedTree& tree, Gradients& gradients, size_t output,
                           const Grid& grid, RowSample sample);

 private:
  // Calls visit(row, leaf, node) on the device.
  template <typename Visit>
  void Walk(const char* name, const BinnedTree& tree, Visit visit);

  const Device& device_;
  const BinnedTable& table_;
  size_t rows_;
  DeviceBuffer<std::byte> tree_{device_};
  DeviceBuffer<LimbSum> sums_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
