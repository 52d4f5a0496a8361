#include "src/backend/cuda/status.h"

#include "src/runtime/error.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// CUDA also keeps an error for the next cudaGetLastError, which would blame a later launch.
const char* TakeError(cudaError_t status) {
  cudaGetLastError();
  return cudaGetErrorString(status);
}

}  // namespace

void Check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    Fail(status == cudaErrorMemoryAllocation ? ErrorKind::kOutOfMemory : ErrorKind::kDevice,
         "CUDA failed to ", action, ": ", TakeError(status));
  }
}

void RequireDevice(int ordinal) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    const std::string reason = TakeError(status);
    Fail(ErrorKind::kNoDevice, "no usable GPU: ",
         status == cudaErrorInsufficientDriver
             ? Concat("no NVIDIA driver for CUDA ", CUDART_VERSION / 1000, " was found")
             : reason);
  }
  if (ordinal >= count) {
    Fail(ErrorKind::kNoDevice, "no usable GPU: there is no cuda:", ordinal, ", as CUDA sees ",
         count, " device(s)");
  }
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
