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

RB_HOST_DEVICE bool AllFinite(const ExponentVotes& votes) { return votes.back().IsZero(); }

// How far the gradients, or the hessians, reach.
struct ExponentSpread {
  int largest_exponent = 0;
  int limbs = 1;
};

RB_HOST_DEVICE ExponentSpread SpreadOf(const ExponentVotes& votes, int64_t LimbSum::* side) {
  constexpr int kBitsBelowMedian = 12;
  int64_t total = 0;
  int largest = 0;
  for (int slot = 1; slot < kExponentSlots; ++slot) {
    total += votes[slot].*side;
    if (votes[slot].*side != 0) largest = slot;
  }
  if (total == 0) return {};

  int median = 0;
  for (int64_t seen = 0; seen < total - seen;) seen += votes[++median].*side;
  const int bits = largest - median + kBitsBelowMedian;
  return {largest + kSlotZeroExponent, (bits + kLimbBits - 1) / kLimbBits};
}

struct GridChoice {
  Grid grid;
  bool capped = false;  // More than kMaxLimbs were called for.
};

// Requires AllFinite(votes).
RB_HOST_DEVICE GridChoice ChooseGrid(const ExponentVotes& votes) {
  const ExponentSpread g = SpreadOf(votes, &LimbSum::g);
  const ExponentSpread h = SpreadOf(votes, &LimbSum::h);
  const int wanted = g.limbs > h.limbs ? g.limbs : h.limbs;
  const int limbs = wanted < kMaxLimbs ? wanted : kMaxLimbs;
  const int bits = kLimbBits * limbs;
  return {{limbs, g.largest_exponent - bits, h.largest_exponent - bits}, wanted > limbs};
}

}  // namespace reproboost
