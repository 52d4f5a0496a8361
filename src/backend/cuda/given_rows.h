#pragma once

#include <cuda_platform.h>
#include <functional>
#include <memory>
#include "src/backend/cuda/cuda_backend.h"
#include "src/data/row_data.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Converts and checks per-row arrays on that device. `is_on_device` says which are there already.
std::shared_ptr<const DeviceRows> ConvertRows(
    const RowInputs& inputs, size_t rows, int ordinal,
    const std::function<bool(const ArrayView&)>& is_on_device, const LaunchGeometry& geometry);

}  // namespace reproboost::RB_CUDA_NAMESPACE
