#pragma once

#include <memory>
#include <vector>
#include "src/backend/cuda/device_buffer.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Some columns' values as OrderedKeys, one column after another.
struct ColumnKeys {
  static constexpr uint32_t kMissing = ~uint32_t{0};  // Last in order, and the key of a NaN.

  DeviceBuffer<uint32_t> keys;
  DeviceBuffer<uint64_t> weights;  // In units. Empty if the table has none.
  std::vector<size_t> starts;      // And the end of the last.
};

// From all batches. A dense table's keys are in the order of its rows. `data` is on the device.
ColumnKeys CollectColumns(const Device& device, const Dataset& dataset, const RowView& data,
                          Range columns);
ColumnKeys CollectLabels(const Device& device, const RowView& data);

std::unique_ptr<LocalDistributions> SortColumns(const Device& device, const ColumnKeys& columns);

}  // namespace reproboost::RB_CUDA_NAMESPACE
