#include "src/rules/grid_rule.h"

#include <algorithm>

namespace reproboost {
namespace {

constexpr int kBitsBelowMedian = 12;

struct Spread {
  int largest_exponent = 0;
  int limbs = 1;
};

Spread SpreadOf(const ExponentVotes& votes, int64_t LimbSum::* side) {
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

}  // namespace

GridChoice ChooseGrid(const ExponentVotes& votes) {
  const Spread g = SpreadOf(votes, &LimbSum::g);
  const Spread h = SpreadOf(votes, &LimbSum::h);
  const int wanted = std::max(g.limbs, h.limbs);
  const int limbs = std::min(wanted, kMaxLimbs);
  const int bits = kLimbBits * limbs;
  return {{limbs, g.largest_exponent - bits, h.largest_exponent - bits}, wanted > limbs};
}

}  // namespace reproboost
