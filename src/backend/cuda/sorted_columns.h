#pragma once

#include <memory>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Collects the columns from all batches on the device, and sorts them there.
std::unique_ptr<LocalDistributions> SortColumns(const Device& device, const Dataset& dataset,
                                                Range columns);

}  // namespace reproboost::RB_CUDA_NAMESPACE
