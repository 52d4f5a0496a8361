// What a call to CUDA returned.
#pragma once

#include <cuda_platform.h>

namespace reproboost::RB_CUDA_NAMESPACE {

// Throws unless `status` is success. `action` completes "CUDA failed to ...".
void Check(cudaError_t status, const char* action);

// Throws kNoDevice, with the reason, unless CUDA sees a device of that ordinal.
void RequireDevice(int ordinal);

}  // namespace reproboost::RB_CUDA_NAMESPACE
