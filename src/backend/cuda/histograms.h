#pragma once

#include <cstddef>
#include "src/backend/cuda/histogram_cells.h"
#include "src/backend/cuda/tasks.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Adds rows up. One launch serves all the nodes given.
class Histograms {
 public:
  Histograms(const Device& device, const BinnedTable& table, size_t rows);

  // The gradients hold limb 0 of all rows, then limb 1, and so on.
  void Sum(TaskList<SumTask> tasks, const Limb* gradients, int limbs) const;

 private:
  const Device& device_;
  const BinnedTable& table_;
  size_t rows_;
  size_t shared_bytes_ = 0;
  DeviceBuffer<ColumnGroup> groups_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
