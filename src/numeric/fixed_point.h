// Pre-rounded gradients.
//
//   grid   The power-of-two spacing to which one tree's gradients (g) and hessians (h) are rounded.
//   unit   One step of the grid. A rounded value is a whole number of units.
//   limb   Thirty bits of that number, with its sign. Histograms add one limb at a time.
//
// Sums of one limb stay below 2^62, as there are fewer than 2^32 rows.
#pragma once

#include <cmath>
#include <cstdint>

#include "src/numeric/float_bits.h"
#include "src/numeric/wide_integer.h"

namespace reproboost {

inline constexpr int kLimbBits = 30;
inline constexpr int kMaxLimbs = 3;

struct GradientPair {
  float g;
  float h;
};

template <typename Integer>
struct alignas(sizeof(Integer) == 4 ? 8 : 16) IntegerPair {
  Integer g;
  Integer h;

  template <typename Other>
  RB_HOST_DEVICE IntegerPair<Other> As() const {
    return {static_cast<Other>(g), static_cast<Other>(h)};
  }
  RB_HOST_DEVICE bool IsZero() const { return (g | h) == 0; }
  RB_HOST_DEVICE IntegerPair operator+(IntegerPair other) const {
    return {g + other.g, h + other.h};
  }
  RB_HOST_DEVICE IntegerPair operator-(IntegerPair other) const {
    return {g - other.g, h - other.h};
  }
  RB_HOST_DEVICE void operator+=(IntegerPair other) { *this = *this + other; }
  RB_HOST_DEVICE bool operator==(const IntegerPair& other) const {
    return g == other.g && h == other.h;
  }
};

using Limb = IntegerPair<int32_t>;        // One limb of one row.
using LimbSum = IntegerPair<int64_t>;     // One limb, summed over rows.
using GradientSum = IntegerPair<Int128>;  // All limbs, summed over rows.

// A sum after all integer arithmetic is done. Never added to another.
struct RealSum {
  double g;
  double h;
};

struct Grid {
  int limbs = 1;
  int g_exponent = 0;  // A unit of g is 2^g_exponent.
  int h_exponent = 0;

  template <typename Integer>
  RB_HOST_DEVICE RealSum ToReal(IntegerPair<Integer> sum) const {
    return {ToDouble(sum.g) * PowerOfTwo(g_exponent), ToDouble(sum.h) * PowerOfTwo(h_exponent)};
  }
};

// The nearest whole number of units, ties to even. A double holds it exactly.
RB_HOST_DEVICE double RoundToUnits(float value, int exponent) {
  return ::rint(value * PowerOfTwo(-exponent));
}

// For hessians and weights, where vanishing would change what a row means.
RB_HOST_DEVICE double RoundKeepingPositive(float value, int exponent) {
  const double units = RoundToUnits(value, exponent);
  const double at_least_one = units < 1 ? 1 : units;
  return value > 0 ? at_least_one : units;
}

RB_HOST_DEVICE int32_t LimbOfUnits(double units, int limb) {
  const double from_limb_up = ::trunc(units * PowerOfTwo(-kLimbBits * limb));
  const double above = ::trunc(from_limb_up * PowerOfTwo(-kLimbBits)) * PowerOfTwo(kLimbBits);
  return static_cast<int32_t>(from_limb_up - above);
}

// Limb 0 is the least significant.
RB_HOST_DEVICE Limb RoundToLimb(GradientPair pair, Grid grid, int limb) {
  return {LimbOfUnits(RoundToUnits(pair.g, grid.g_exponent), limb),
          LimbOfUnits(RoundKeepingPositive(pair.h, grid.h_exponent), limb)};
}

// Combines sums[0], sums[stride], ... one for each limb.
RB_HOST_DEVICE GradientSum CombineLimbs(const LimbSum* sums, size_t stride, int limbs) {
  constexpr Int128 kBase = Int128{1} << kLimbBits;
  GradientSum total{};
  for (int limb = limbs - 1; limb >= 0; --limb) {
    total = GradientSum{total.g * kBase, total.h * kBase} + sums[limb * stride].As<Int128>();
  }
  return total;
}

}  // namespace reproboost
