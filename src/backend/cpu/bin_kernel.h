#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "src/backend/cpu/simd_target.h"
#include "src/rules/bins.h"

namespace reproboost::cpu {

// Up to 255 inner cuts as a tree of two levels. A bin is the number of cuts at or below a value,
// and counting them takes a few vector comparisons where a binary search takes eight steps.
struct alignas(64) CutTree {
  static constexpr size_t kFanOut = 16;

  CutTree(ColumnBins bins, const float* all_cuts);

  std::array<float, kFanOut> last_of_group{};
  std::array<float, kFanOut * kFanOut> cuts{};  // Padded with infinity.
  uint8_t missing_code;
};

// Equals ColumnBins::CodeOf on each value.
void FindCodes(SimdTarget target, const CutTree& tree, std::span<const float> values,
               uint8_t* codes);

}  // namespace reproboost::cpu
