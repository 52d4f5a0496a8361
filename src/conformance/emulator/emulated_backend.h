#pragma once

#include <memory>

#include "src/backend/cuda/cuda_backend.h"

namespace reproboost::emulated_gpu {

// The CUDA back end on the emulator. Defined by the same source as gpu::MakeBackend.
std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry);
std::shared_ptr<const BatchSource> BorrowFeatures(DeviceMatrix matrix,
                                                  const LaunchGeometry& geometry);

}  // namespace reproboost::emulated_gpu
