// Stands in for CUB's algorithms over a whole device, and asks for as much scratch memory.
#pragma once

#include <cuda_platform.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace reproboost::emulated_gpu::cub {
namespace detail {

// The values may be null.
struct Pairs {
  const uint32_t* keys;
  uint32_t* sorted_keys;
  const uint64_t* values;
  uint64_t* sorted_values;

  size_t ScratchBytes(size_t count) const {
    return 256 + count * (sizeof(*keys) + (values == nullptr ? 0 : sizeof(*values)));
  }

  void Sort(size_t begin, size_t end) const {
    std::vector<size_t> order(end - begin);
    std::iota(order.begin(), order.end(), begin);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return keys[i]; });
    for (size_t i = begin; i < end; ++i) {
      sorted_keys[i] = keys[order[i - begin]];
      if (values != nullptr) sorted_values[i] = values[order[i - begin]];
    }
  }
};

}  // namespace detail

struct DeviceRadixSort {
  static cudaError_t SortPairs(void* scratch, size_t& bytes, const uint32_t* keys,
                               uint32_t* sorted_keys, const uint64_t* values,
                               uint64_t* sorted_values, uint32_t count) {
    const detail::Pairs pairs{keys, sorted_keys, values, sorted_values};
    return RunLibraryCall(scratch, bytes, pairs.ScratchBytes(count), [=] { pairs.Sort(0, count); });
  }

  static cudaError_t SortKeys(void* scratch, size_t& bytes, const uint32_t* keys,
                              uint32_t* sorted_keys, uint32_t count) {
    return SortPairs(scratch, bytes, keys, sorted_keys, nullptr, nullptr, count);
  }
};

struct DeviceSegmentedRadixSort {
  static cudaError_t SortPairs(void* scratch, size_t& bytes, const uint32_t* keys,
                               uint32_t* sorted_keys, const uint64_t* values,
                               uint64_t* sorted_values, int count, int segments, const int* begins,
                               const int* ends) {
    const detail::Pairs pairs{keys, sorted_keys, values, sorted_values};
    return RunLibraryCall(scratch, bytes, pairs.ScratchBytes(count), [=] {
      for (int i = 0; i < segments; ++i) pairs.Sort(begins[i], std::min(ends[i], count));
    });
  }

  static cudaError_t SortKeys(void* scratch, size_t& bytes, const uint32_t* keys,
                              uint32_t* sorted_keys, int count, int segments, const int* begins,
                              const int* ends) {
    return SortPairs(scratch, bytes, keys, sorted_keys, nullptr, nullptr, count, segments, begins,
                     ends);
  }
};

struct DeviceScan {
  static cudaError_t ExclusiveSum(void* scratch, size_t& bytes, const uint64_t* values,
                                  uint64_t* sums, size_t count) {
    return RunLibraryCall(scratch, bytes, 256, [=] {
      uint64_t total = 0;
      for (size_t i = 0; i < count; ++i) sums[i] = std::exchange(total, total + values[i]);
    });
  }
};

}  // namespace reproboost::emulated_gpu::cub
