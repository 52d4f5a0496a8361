#include "src/backend/cuda/device.h"

#include "src/runtime/error.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// CUDA also keeps an error for the next cudaGetLastError, which would blame a later launch.
const char* TakeError(cudaError_t status) {
  cudaGetLastError();
  return cudaGetErrorString(status);
}

int Attribute(cudaDeviceAttr attribute, int ordinal) {
  int value = 0;
  Check(cudaDeviceGetAttribute(&value, attribute, ordinal), "query the device");
  return value;
}

void RequireDevice(int ordinal) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    const char* reason = TakeError(status);
    Fail(ErrorKind::kNoDevice, "no usable GPU: ",
         status == cudaErrorInsufficientDriver ? "no NVIDIA driver for CUDA 13 was found" : reason);
  }
  if (ordinal >= count) {
    Fail(ErrorKind::kNoDevice, "no usable GPU: there is no cuda:", ordinal, ", as CUDA sees ",
         count, " device(s)");
  }
}

}  // namespace

void Check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    Fail(status == cudaErrorMemoryAllocation ? ErrorKind::kOutOfMemory : ErrorKind::kDevice,
         "CUDA failed to ", action, ": ", TakeError(status));
  }
}

void* AllocateDeviceBytes(size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = bytes == 0 ? cudaSuccess : cudaMalloc(&memory, bytes);
  if (status != cudaSuccess) Check(status, Concat("allocate ", bytes, " bytes").c_str());
  return memory;
}

int OrdinalOf(const void* memory) {
  RequireDevice(0);
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, memory), "locate the data");
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    Reject("the data is said to be on a GPU, but is not");
  }
  return attributes.device;
}

size_t Device::PageBytes() const {
  const Scope scope(*this);
  size_t free_bytes = 0;
  size_t all_bytes = 0;
  Check(cudaMemGetInfo(&free_bytes, &all_bytes), "measure the free memory");
  return std::min(geometry_.page_bytes, free_bytes / 2);
}

Device::Scope::Scope(const Device& device) : own_(device.ordinal_) {
  Check(cudaGetDevice(&previous_), "find the current device");
  Check(cudaSetDevice(own_), "select the device");
}

Device::Scope::~Scope() {
  // The other device may be closed to this process, which must not fail our next launch.
  if (previous_ != own_ && cudaSetDevice(previous_) != cudaSuccess) cudaGetLastError();
}

Device::Device(const Context& context, int ordinal, const LaunchGeometry& geometry)
    : context_(context), ordinal_(ordinal), geometry_(geometry) {
  RequireDevice(ordinal);
  const int major = Attribute(cudaDevAttrComputeCapabilityMajor, ordinal);
  const int minor = Attribute(cudaDevAttrComputeCapabilityMinor, ordinal);
  if (major * 10 + minor < 75) {
    Fail(ErrorKind::kNoDevice, "no usable GPU: cuda:", ordinal, " has compute capability ", major,
         ".", minor, ", and 7.5 or later is needed");
  }
  implementation_ = ImplementationName(major, minor);
  multiprocessors_ = Attribute(cudaDevAttrMultiProcessorCount, ordinal);
  max_shared_bytes_ = Attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
