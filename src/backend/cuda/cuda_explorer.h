#pragma once

#include <memory>
#include <optional>
#include "src/backend/cuda/tree_kernels.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Runs the level loop on the device. The kernels must outlive it.
std::unique_ptr<TreeExplorer> MakeDeviceExplorer(TreeKernels& kernels,
                                                 const std::optional<Interactions>& groups);

}  // namespace reproboost::RB_CUDA_NAMESPACE
