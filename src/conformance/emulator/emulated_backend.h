#pragma once

#include <memory>

#include "src/backend/cuda/cuda_backend.h"

namespace reproboost::emulated_gpu {

// The CUDA back end on the emulator. Defined by the same source as gpu::MakeBackend.
std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry);
void BorrowArrays(const DenseBatch& features, DatasetInputs& inputs,
                  const LaunchGeometry& geometry);
void CopyArray(const ArrayView& array, void* out);

}  // namespace reproboost::emulated_gpu
