#pragma once

#include <cuda_platform.h>
#include <memory>
#include "src/backend/cuda/cuda_backend.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Features that stay where they are. The passes that a Dataset needs run on their device.
std::shared_ptr<const BatchSource> FeaturesOnDevice(DeviceMatrix matrix,
                                                    const LaunchGeometry& geometry);

}  // namespace reproboost::RB_CUDA_NAMESPACE
