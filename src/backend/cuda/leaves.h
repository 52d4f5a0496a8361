#pragma once

#include <cstdint>
#include <vector>
#include "src/backend/cuda/binned_table.h"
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

 private:
  void Walk(const BinnedTree& tree, float* margins, uint32_t* leaves);

  const Device& device_;
  const BinnedTable& table_;
  size_t rows_;
  DeviceBuffer<std::byte> tree_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
