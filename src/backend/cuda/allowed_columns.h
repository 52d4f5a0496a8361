#pragma once

#include <cstddef>
#include <optional>
#include "src/backend/cuda/tree_state.h"
#include "src/rules/interactions.h"
#include "src/rules/tree_sample.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Column sampling and interaction constraints, for the fresh nodes of a tree on the device.
class AllowedColumns {
 public:
  AllowedColumns(const Device& device, size_t columns, const std::optional<Interactions>& groups);

  void Reserve(size_t nodes) { sets_.EnsureSize(nodes * WordsFor(columns_)); }
  // A set for each of up to that many, on the device. Null if all columns are allowed.
  const BitWord* ForFresh(const TreeJob& job, const TreeSample& sample, size_t most_nodes);

 private:
  const Device& device_;
  size_t columns_;
  DeviceBuffer<size_t> starts_{device_};
  DeviceBuffer<uint32_t> members_{device_};
  std::optional<InteractionView> groups_;
  DeviceBuffer<BitWord> sets_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
