#pragma once

#include <cstdint>

#include "src/numeric/hash.h"

namespace reproboost {

// The rows that one tree learns from, for host and device.
struct RowSample {
  static constexpr uint64_t kEveryRow = uint64_t{1} << 32;

  uint64_t stream = 0;
  uint64_t threshold = kEveryRow;

  RB_HOST_DEVICE bool KeepsAll() const { return threshold == kEveryRow; }
  RB_HOST_DEVICE bool Keeps(uint64_t row_key) const {
    return Extend(stream, row_key) >> 32 < threshold;
  }
};

}  // namespace reproboost
