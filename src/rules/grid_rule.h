// Chooses a tree's grid from a count of exponents, which no order of rows can change.
//
// The grid must reach from the largest value down to 12 bits below the typical one, or a single
// outlier would round every other row to nothing. A row votes with its hessian, capped at 1: rows
// that are already fitted matter little, and no one row can outvote the rest.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "src/numeric/fixed_point.h"
#include "src/numeric/float_bits.h"

namespace reproboost {

// Slot 0 takes zeros, the last slot what is not finite, and those between one exponent each.
inline constexpr int kSlotZeroExponent = -149;
inline constexpr int kExponentSlots = 279;

RB_HOST_DEVICE int32_t ExponentSlot(float value) {
  const int slot = FrexpExponent(value) - kSlotZeroExponent;
  const int not_low = slot < 0 ? 0 : slot;
  return not_low < kExponentSlots ? not_low : kExponentSlots - 1;
}

RB_HOST_DEVICE int32_t Vote(float hessian) {
  const float magnitude = ::fabsf(hessian);
  const auto units = static_cast<int32_t>(RoundToUnits(magnitude < 1 ? magnitude : 1, -kLimbBits));
  return units < 1 ? 1 : units;
}

// For each slot, the votes for it as the exponent of g and as that of h.
using ExponentVotes = std::array<LimbSum, kExponentSlots>;

inline bool AllFinite(const ExponentVotes& votes) { return votes.back().IsZero(); }

struct GridChoice {
  Grid grid;
  bool capped = false;  // More than kMaxLimbs were called for.
};

// Requires AllFinite(votes).
GridChoice ChooseGrid(const ExponentVotes& votes);

}  // namespace reproboost
