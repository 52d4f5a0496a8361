#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/threads.h"
#include "src/data/row_data.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Numbers the rows that are alike, in whatever order threads come: a hash table with open
// addressing.
struct CopyCounter {
  struct Slot {
    uint32_t after_row;  // One more than a row that stands for them all. 0 while it is free.
    uint32_t count;
  };

  static CopyCounter For(size_t rows, DeviceBuffer<Slot>& memory) {
    const size_t size = std::bit_ceil(rows + rows / 2 + 1);
    return {memory.Zeros(size), size - 1};
  }

  template <typename IsAlike>
  __device__ uint32_t Next(size_t row, uint64_t hash, IsAlike is_alike) const {
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
      const uint32_t holder =
          atomicCAS(&slots[place].after_row, 0U, static_cast<uint32_t>(row + 1));
      if (holder == 0 || is_alike(holder - 1)) return atomicAdd(&slots[place].count, 1U);
    }
  }

  Slot* slots;
  size_t mask;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
