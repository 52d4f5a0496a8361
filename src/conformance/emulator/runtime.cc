// The emulated device: the smallest that the back end supports, with two multiprocessors.
#include <cuda_platform.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "src/conformance/emulator/usage.h"

namespace reproboost::emulated_gpu {
namespace {

constexpr int kDefaultSharedBytes = 48 << 10;
constexpr int kMaxSharedBytes = 64 << 10;
constexpr unsigned kMaxThreads = 1024;
constexpr size_t kAlignment = 256;
constexpr size_t kMaxAllocation = size_t{4} << 30;

std::mutex mutex;
std::map<uintptr_t, size_t> allocations;
std::map<const void*, int> shared_limits;
thread_local cudaError_t last_error = cudaSuccess;

cudaError_t Failure(cudaError_t status) { return last_error = status; }

bool IsOnDevice(const void* memory, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(memory);
  const std::scoped_lock lock(mutex);
  auto allocation = allocations.upper_bound(address);
  if (allocation == allocations.begin()) return false;
  --allocation;
  return address + bytes <= allocation->first + allocation->second;
}

size_t SharedLimit(const void* kernel) {
  const std::scoped_lock lock(mutex);
  return shared_limits.try_emplace(kernel, kDefaultSharedBytes).first->second;
}

}  // namespace

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (bytes > kMaxAllocation || emulator::usage.allocations >= emulator::allocation_limit ||
      posix_memalign(memory, kAlignment, bytes) != 0) {
    return Failure(cudaErrorMemoryAllocation);
  }
  ++emulator::usage.allocations;
  emulator::FillWithGarbage({static_cast<std::byte*>(*memory), bytes});
  const std::scoped_lock lock(mutex);
  allocations[reinterpret_cast<uintptr_t>(*memory)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
  *free_bytes = *all_bytes = kMaxAllocation;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(mutex);
  if (allocations.erase(reinterpret_cast<uintptr_t>(memory)) == 0) {
    return Failure(cudaErrorInvalidValue);
  }
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const bool uploads = kind == cudaMemcpyHostToDevice;
  if (IsOnDevice(to, bytes) != uploads || IsOnDevice(from, bytes) == uploads) {
    return Failure(cudaErrorInvalidValue);
  }
  (uploads ? emulator::usage.bytes_up : emulator::usage.bytes_down) += bytes;
  emulator::usage.waits += uploads ? 0 : 1;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes) {
  if (!IsOnDevice(memory, bytes)) return Failure(cudaErrorInvalidValue);
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  *attributes = {IsOnDevice(memory, 1) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered, 0};
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* ordinal) {
  *ordinal = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int ordinal) {
  return ordinal == 0 ? cudaSuccess : Failure(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*ordinal*/) {
  constexpr std::array kAttributes = {7, 5, 2, kMaxSharedBytes};
  *value = kAttributes.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t status) {
  constexpr std::array kTexts = {"no error", "invalid argument", "out of memory",
                                 "invalid configuration argument", "insufficient driver"};
  return kTexts.at(status);
}

cudaError_t AllowSharedBytes(const void* kernel, int bytes) {
  if (bytes > kMaxSharedBytes) return Failure(cudaErrorInvalidValue);
  const std::scoped_lock lock(mutex);
  shared_limits[kernel] = bytes;
  return cudaSuccess;
}

void RunKernel(const void* kernel, unsigned blocks, unsigned threads, size_t shared_bytes,
               const std::function<void()>& body) {
  if (blocks == 0 || threads == 0 || threads > kMaxThreads || threads % emulator::kLanes != 0 ||
      shared_bytes > SharedLimit(kernel)) {
    Failure(cudaErrorInvalidConfiguration);
    return;
  }
  ++emulator::usage.launches;
  emulator::RunGrid(blocks, threads, shared_bytes, body);
}

}  // namespace reproboost::emulated_gpu

size_t reproboost::emulator::LiveAllocations() {
  const std::scoped_lock lock(emulated_gpu::mutex);
  return emulated_gpu::allocations.size();
}
