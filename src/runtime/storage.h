#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "src/runtime/cache_file.h"
#include "src/runtime/host_buffer.h"

namespace reproboost {

// Where to keep what grows with the cells of a table. Changes no result.
struct Storage {
  std::optional<std::string> cache_prefix;  // Empty for memory.
  // On disk, so much is expected to stay in memory while it is worked on.
  size_t page_bytes = size_t{128} << 20;

  bool is_on_disk() const { return cache_prefix.has_value(); }

  template <typename T>
  HostBuffer<T> Allocate(size_t size) const {
    if (!cache_prefix) return HostBuffer<T>(size);
    CacheFile file(*cache_prefix);
    file.Extend(size * sizeof(T));
    return file.Map<T>();
  }

  // For what is short-lived, and stays in memory unless it is larger than a page.
  template <typename T>
  HostBuffer<T> AllocateScratch(size_t size) const {
    return size * sizeof(T) <= page_bytes ? HostBuffer<T>(size) : Allocate<T>(size);
  }
};

}  // namespace reproboost
