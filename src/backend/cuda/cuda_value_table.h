#pragma once

#include <memory>
#include "src/backend/cuda/resident_rows.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<ValueTable> MakeValueTable(const Device& device, const Dataset& dataset,
                                           ResidentRows rows, size_t outputs);

}  // namespace reproboost::RB_CUDA_NAMESPACE
