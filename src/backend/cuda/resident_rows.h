// Labels, weights, base margins and ids in device memory.
#pragma once

#include <map>
#include <memory>
#include <vector>
#include "src/backend/cuda/device_buffer.h"
#include "src/data/row_data.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// It keeps the memory that it points to.
using ResidentRows = std::shared_ptr<const RowView>;

struct RowBuffers {
  explicit RowBuffers(const Device& device)
      : labels(device), base_margins(device), weights(device), weight_units(device), ids(device) {}

  RowView ViewOf(size_t rows, const RowFields& fields) const {
    return {rows,
            fields.labels,
            fields.base_margins,
            labels.data(),
            base_margins.data(),
            weights.data(),
            weight_units.data(),
            ids.data()};
  }

  DeviceBuffer<float> labels;
  DeviceBuffer<float> base_margins;
  DeviceBuffer<float> weights;
  DeviceBuffer<uint32_t> weight_units;
  DeviceBuffer<uint64_t> ids;
};

// Uploads them, unless they were given on this device.
ResidentRows RowsOn(const Device& device, const RowData& data);

// Lets all that work on one table at a time share one copy.
class RowCache {
 public:
  explicit RowCache(const Device& device) : device_(device) {}

  // The data must outlive the result.
  ResidentRows Of(const RowData& data);

 private:
  const Device& device_;
  std::map<const RowData*, std::weak_ptr<const RowView>> known_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
