#pragma once

#include <cstdint>

#include "src/numeric/float_bits.h"

namespace reproboost {

using Int128 = __int128;
using UInt128 = unsigned __int128;

RB_HOST_DEVICE double ToDouble(int64_t value) { return static_cast<double>(value); }

// Rounds to nearest-even by way of the 64-bit conversion, which IEEE 754 pins down, instead of
// trusting each compiler's support library.
RB_HOST_DEVICE double ToDouble(Int128 value) {
  UInt128 magnitude = value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
  int shift = 0;
  // At least 56 bits stay, so the lowest can stand for all that were dropped.
  while ((magnitude >> 63) != 0) {
    magnitude = (magnitude >> 8) | ((magnitude & 0xFF) != 0 ? 1 : 0);
    shift += 8;
  }
  const double rounded = ToDouble(static_cast<int64_t>(magnitude)) * PowerOfTwo(shift);
  return value < 0 ? -rounded : rounded;
}

}  // namespace reproboost
