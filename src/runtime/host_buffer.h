#pragma once

#include <sys/mman.h>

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
    if (wanted == 0) return;
    const size_t alignment = wanted >= kHugePage ? kHugePage : kCacheLine;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, wanted) != 0) throw std::bad_alloc();
    data_.reset(static_cast<T*>(memory));
    if (alignment == kHugePage) madvise(memory, wanted / kHugePage * kHugePage, MADV_HUGEPAGE);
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
    void operator()(T* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

}  // namespace reproboost
