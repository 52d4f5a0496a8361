#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

#include "src/runtime/range.h"

namespace reproboost {

// Aligned, uninitialised storage. A vector would clear it on one thread, page by small page.
template <typename T>
class HostBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  HostBuffer() = default;

  explicit HostBuffer(size_t size) : size_(size) {
    constexpr size_t kCacheLine = 64;
    constexpr size_t kHugePage = size_t{2} << 20;
    const size_t wanted = size * sizeof(T);
    const size_t alignment = wanted >= kHugePage ? kHugePage : kCacheLine;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, std::max(wanted, sizeof(T))) != 0)
      throw std::bad_alloc();
    data_.reset(static_cast<T*>(memory));
    if (alignment == kHugePage) madvise(memory, wanted / kHugePage * kHugePage, MADV_HUGEPAGE);
  }

  // Takes over what mmap returned.
  static HostBuffer OfMapping(void* memory, size_t bytes) {
    HostBuffer buffer;
    buffer.data_ = {static_cast<T*>(memory), Free{bytes}};
    buffer.size_ = bytes / sizeof(T);
    return buffer;
  }

  // Growing discards the contents.
  void EnsureSize(size_t size) {
    if (size <= size_) return;
    *this = HostBuffer();
    *this = HostBuffer(size);
  }

  size_t size() const { return size_; }
  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  std::span<T> span(Range range) { return {data() + range.begin, range.size()}; }
  std::span<const T> span(Range range) const { return {data() + range.begin, range.size()}; }

 private:
  struct Free {
    size_t mapped_bytes;

    void operator()(T* memory) const {
      mapped_bytes == 0 ? std::free(memory) : static_cast<void>(munmap(memory, mapped_bytes));
    }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

}  // namespace reproboost
