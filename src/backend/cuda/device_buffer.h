#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>
#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// An array in a device's memory. The device must outlive it.
template <typename T>
class DeviceBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit DeviceBuffer(const Device& device, size_t size = 0)
      : data_(static_cast<T*>(device.Allocate(size * sizeof(T))), {&device}), size_(size) {}

  size_t size() const { return size_; }
  T* data() const { return data_.get(); }  // Null if the buffer is empty.

  // Discards the contents, before it takes the new memory.
  T* Resize(size_t size) {
    data_.reset();
    size_ = 0;
    *this = DeviceBuffer(device(), size);
    return data();
  }

  // Growing discards the contents.
  T* EnsureSize(size_t size) { return size > size_ ? Resize(std::max(size, 2 * size_)) : data(); }

  // For records that kernels write and that are then copied whole: no kernel writes their padding.
  T* EnsureDefined(size_t size) { return size > size_ ? Zeros(std::max(size, 2 * size_)) : data(); }

  T* Zeros(size_t size) { return FillBytes(size, 0); }

  T* FillBytes(size_t size, int byte) {
    EnsureSize(size);
    if (size > 0) Check(cudaMemsetAsync(data(), byte, size * sizeof(T)), "clear device memory");
    return data();
  }

  T* Upload(std::span<const T> values) {
    device().CopyIn(values, EnsureSize(values.size()));
    return data();
  }

  std::vector<T> Download(size_t count) const { return device().Download(data(), count); }

 private:
  struct Free {
    const Device* device;

    void operator()(T* memory) const { device->Release(memory); }
  };

  const Device& device() const { return *data_.get_deleter().device; }

  std::unique_ptr<T, Free> data_;
  size_t size_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
