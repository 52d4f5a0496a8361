// All that a table says about its rows but the features, in host or device memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <limits>
#include "src/numeric/fixed_point.h"
#include "src/runtime/limits.h"

namespace reproboost {

using RowIndex = uint32_t;
static_assert(kMaxRows <= std::numeric_limits<RowIndex>::max());

struct RowView {
  size_t count = 0;
  size_t targets = 0;
  size_t margin_columns = 0;
  // All rows of target 0, then all rows of target 1, and so on. Likewise the base margins.
  const float* labels = nullptr;
  const float* base_margins = nullptr;
  // Each is null if it was not given.
  const float* weights = nullptr;
  const uint32_t* weight_units = nullptr;
  const uint64_t* ids = nullptr;
  const float* bounds = nullptr;  // Of the label: all lower ones, then all upper ones.

  RB_HOST_DEVICE float Label(size_t target, size_t row) const {
    return labels[target * count + row];
  }
  RB_HOST_DEVICE float BaseMargin(size_t output, size_t row) const {
    return base_margins[output * count + row];
  }
  RB_HOST_DEVICE float Weight(size_t row) const { return weights == nullptr ? 1 : weights[row]; }
  RB_HOST_DEVICE uint32_t Units(size_t row) const {
    return weight_units == nullptr ? 1 : weight_units[row];
  }
};

// A weight in one limb, as the cuts count it, where the heaviest has that exponent.
RB_HOST_DEVICE uint32_t WeightUnits(float weight, int largest_exponent) {
  return static_cast<uint32_t>(RoundKeepingPositive(weight, largest_exponent - kLimbBits));
}

}  // namespace reproboost
