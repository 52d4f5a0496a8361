// Sets of small numbers, as words that can be copied to a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/runtime/range.h"

namespace reproboost {

using BitWord = uint32_t;
using BitSet = std::vector<BitWord>;
inline constexpr size_t kWordBits = 32;

RB_HOST_DEVICE size_t WordsFor(size_t bits) { return CeilDiv(bits, kWordBits); }

RB_HOST_DEVICE bool HasBit(const BitWord* words, size_t bit) {
  return ((words[bit / kWordBits] >> (bit % kWordBits)) & 1) != 0;
}

inline void SetBit(BitSet& set, size_t bit) {
  set[bit / kWordBits] |= BitWord{1} << (bit % kWordBits);
}

}  // namespace reproboost
