#pragma once

#include <memory>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

std::unique_ptr<Workspace> MakeWorkspace(const Device& device, const Dataset& dataset,
                                         const Cuts& cuts, size_t outputs);

}  // namespace reproboost::RB_CUDA_NAMESPACE
