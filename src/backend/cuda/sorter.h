#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include "src/backend/cuda/device_buffer.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// 32-bit keys on the device, with values if they are not null.
struct SortJob {
  const uint32_t* keys;
  uint32_t* sorted_keys;
  const uint64_t* values;
  uint64_t* sorted_values;
};

// CUB's sorts and scan. It keeps their scratch memory from call to call.
class Sorter {
 public:
  explicit Sorter(const Device& device) : device_(device) {}

  // Each segment on its own. `starts` ends with the end of the last.
  void Sort(const SortJob& job, std::span<const size_t> starts);
  // Each value becomes the sum of those before it. They may wrap around.
  void RunningSums(uint64_t* values, size_t count);

 private:
  void SortOne(const SortJob& job, Range segment);
  template <typename Call>
  void Run(const char* name, Call call);

  const Device& device_;
  DeviceBuffer<std::byte> scratch_{device_};
  DeviceBuffer<int> begins_{device_};
  DeviceBuffer<int> ends_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
