#pragma once

#include <memory>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<ValueTable> MakeValueTable(const Device& device, const Dataset& dataset,
                                           size_t outputs);

}  // namespace reproboost::RB_CUDA_NAMESPACE
