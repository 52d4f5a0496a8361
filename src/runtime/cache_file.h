#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "src/runtime/host_buffer.h"

namespace reproboost {

// A file that has lost its name, so that nothing is left of it however the process ends.
class CacheFile {
 public:
  // It lies in the folder that `prefix` names or is in.
  explicit CacheFile(std::string prefix);
  ~CacheFile();
  CacheFile(const CacheFile&) = delete;
  CacheFile& operator=(const CacheFile&) = delete;

  // Returns where they start.
  size_t Append(std::span<const std::byte> bytes);
  // Takes the space at once: through a mapping, a full disk would kill the process.
  void Extend(size_t bytes);

  // The contents, which outlive this object.
  template <typename T>
  HostBuffer<T> Map() const {
    return size_ == 0 ? HostBuffer<T>(0) : HostBuffer<T>::OfMapping(MapBytes(), size_);
  }

 private:
  void* MapBytes() const;
  [[noreturn]] void FailTo(const char* action, int error) const;

  std::string prefix_;
  int descriptor_ = -1;
  size_t size_ = 0;
};

}  // namespace reproboost
