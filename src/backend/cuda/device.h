// The host's side of CUDA: errors, memory and launches.
//
// Everything goes to the default stream, so each copy and kernel follows the one before it.
#pragma once

#include <cuda_platform.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "src/backend/cuda/cuda_backend.h"

namespace reproboost::RB_CUDA_NAMESPACE {

inline constexpr unsigned kWarpSize = 32;

// Throws unless `status` is success. `action` completes "CUDA failed to ...".
void Check(cudaError_t status, const char* action);

void* AllocateDeviceBytes(size_t bytes);
// Which device holds this memory. Throws if none does.
int OrdinalOf(const void* memory);

template <typename T>
class DeviceBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(size_t size)
      : data_(static_cast<T*>(AllocateDeviceBytes(size * sizeof(T)))), size_(size) {}

  size_t size() const { return size_; }
  T* data() const { return data_.get(); }  // Null if the buffer is empty.

  // Growing discards the contents.
  T* EnsureSize(size_t size) {
    if (size > size_) {
      const size_t grown = std::max(size, 2 * size_);
      *this = DeviceBuffer();
      *this = DeviceBuffer(grown);
    }
    return data();
  }

  // For records that kernels write and that are then copied whole: no kernel writes their padding.
  T* EnsureDefined(size_t size) {
    if (size > size_) Zeros(std::max(size, 2 * size_));
    return data();
  }

  T* Zeros(size_t size) {
    EnsureSize(size);
    Check(cudaMemsetAsync(data(), 0, size * sizeof(T)), "clear device memory");
    return data();
  }

  T* Upload(std::span<const T> values) {
    CopyToDevice(values, EnsureSize(values.size()));
    return data();
  }

  // The host's values may be reused at once: CUDA stages pageable memory before it returns.
  static void CopyToDevice(std::span<const T> values, T* destination) {
    if (values.empty()) return;
    Check(cudaMemcpyAsync(destination, values.data(), values.size_bytes(), cudaMemcpyHostToDevice),
          "copy to the device");
  }

 private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

// Waits for the device, and so also reports a kernel that failed.
template <typename T>
void DownloadTo(const T* source, std::span<T> values) {
  if (values.empty()) return;
  Check(cudaMemcpy(values.data(), source, values.size_bytes(), cudaMemcpyDeviceToHost),
        "run a kernel or copy its result");
}

template <typename T>
std::vector<T> Download(const T* source, size_t count) {
  std::vector<T> values(count);
  DownloadTo(source, std::span(values));
  return values;
}

struct LaunchShape {
  size_t blocks;
  unsigned threads;
  size_t shared_bytes = 0;
};

class Device {
 public:
  // Makes the device current for this thread, and gives the caller's back afterwards.
  class Scope {
   public:
    explicit Scope(const Device& device);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    int own_;
    int previous_ = 0;
  };

  Device(const Context& context, int ordinal, const LaunchGeometry& geometry);

  const Context& context() const { return context_; }
  int ordinal() const { return ordinal_; }
  const LaunchGeometry& geometry() const { return geometry_; }
  const std::string& implementation() const { return implementation_; }
  size_t multiprocessors() const { return multiprocessors_; }
  size_t max_shared_bytes() const { return max_shared_bytes_; }

  // The most that one table, or one sort, should take now.
  size_t PageBytes() const;

  // Every kernel strides over its work, so any number of blocks is enough.
  LaunchShape BlockEach(size_t items, size_t shared_bytes = 0) const {
    return {items, geometry_.block_threads, shared_bytes};
  }
  LaunchShape ThreadEach(size_t items, size_t shared_bytes = 0) const {
    return BlockEach(CeilDiv(items, geometry_.block_threads), shared_bytes);
  }
  LaunchShape WarpEach(size_t items) const { return ThreadEach(items * kWarpSize); }

  template <typename... Parameters>
  void Launch(void (*kernel)(Parameters...), LaunchShape shape,
              std::type_identity_t<Parameters>... arguments) const {
    if (shape.blocks == 0) return;
    constexpr size_t kDefaultSharedLimit = size_t{48} << 10;
    if (shape.shared_bytes > kDefaultSharedLimit) {
      // Always the device's limit, so that trainings in other threads cannot lower it.
      Check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(max_shared_bytes_)),
            "reserve shared memory");
    }
    const size_t blocks =
        std::min(shape.blocks, multiprocessors_ * geometry_.blocks_per_multiprocessor);
    LaunchKernel<Parameters...>(kernel, static_cast<unsigned>(blocks), shape.threads,
                                shape.shared_bytes, arguments...);
    Check(cudaGetLastError(), "launch a kernel");
  }

 private:
  const Context& context_;
  int ordinal_;
  LaunchGeometry geometry_;
  std::string implementation_;
  size_t multiprocessors_ = 0;
  size_t max_shared_bytes_ = 0;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
