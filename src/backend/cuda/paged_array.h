// An array with a stretch of elements for each row, which need not fit on the device.
//
// If it fits, it is one page that stays there. Otherwise it lies in the dataset's storage, and its
// pages take turns in one buffer. Either way, a kernel gets the address that element 0 would have,
// and must keep to the rows of the page.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "src/backend/cuda/device_buffer.h"
#include "src/runtime/host_buffer.h"
#include "src/runtime/storage.h"

namespace reproboost::RB_CUDA_NAMESPACE {

template <typename T>
class PagedArray {
 public:
  explicit PagedArray(const Device& device) : device_(device), buffer_(device) {}

  // Once, before the first Append.
  void Reserve(const Storage& storage, size_t size) {
    page_size_ = device_.PageBytes() / sizeof(T);
    is_paged_ = size > page_size_;
    if (is_paged_) {
      host_ = storage.Allocate<T>(size);
    } else {
      buffer_.Resize(size);
    }
  }

  // Takes the next rows, whose `size` elements `fill` writes on the device.
  template <typename Fill>
  void Append(Range rows, size_t size, Fill fill) {
    const size_t first = pages_.empty() ? 0 : pages_.back().elements.end;
    if (pages_.empty() || (is_paged_ && pages_.back().elements.size() + size > page_size_)) {
      pages_.push_back({rows, {first, first}});
    }
    pages_.back().rows.end = rows.end;
    pages_.back().elements.end += size;
    if (!is_paged_) return fill(buffer_.data());
    fill(Origin(Room(size), first));
    device_.DownloadTo(buffer_.data(), host_.span({first, first + size}));
  }

  // Calls visit(rows, address of element 0). It starts with the page that is already there.
  template <typename Visit>
  void ForEachPage(Visit visit) const {
    const size_t start = loaded_.value_or(0);
    for (size_t step = 0; step < pages_.size(); ++step) {
      const size_t index = (start + step) % pages_.size();
      const Page& page = pages_[index];
      if (is_paged_ && loaded_ != index) {
        loaded_.reset();
        device_.CopyIn(host_.span(page.elements), Room(page.elements.size()));
        loaded_ = index;
      }
      visit(page.rows, static_cast<const T*>(Origin(buffer_.data(), page.elements.begin)));
    }
  }

 private:
  struct Page {
    Range rows;
    Range elements;
  };

  static T* Origin(T* element, size_t index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the buffer.
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(element) - index * sizeof(T));
  }

  T* Room(size_t size) const {
    return size > buffer_.size() ? buffer_.Resize(std::max(size, page_size_)) : buffer_.data();
  }

  const Device& device_;
  size_t page_size_ = 0;
  bool is_paged_ = false;
  std::vector<Page> pages_;
  HostBuffer<T> host_;
  mutable DeviceBuffer<T> buffer_;
  mutable std::optional<size_t> loaded_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
