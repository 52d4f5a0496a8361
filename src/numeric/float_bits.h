// Floats seen as integers.
#pragma once

#include <cfloat>
#include <cstdint>
#include <cstring>

#include "src/runtime/host_device.h"

namespace reproboost {

// std::bit_cast is not available in device code with every host library.
template <typename To, typename From>
RB_HOST_DEVICE To BitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
#ifdef __CUDA_ARCH__
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
#else
  return __builtin_bit_cast(To, from);
#endif
}

inline constexpr int kDoubleFractionBits = 52;
inline constexpr int kDoubleBias = 1023;
// Adding it to a value below 2^51 leaves the nearest-even integer in the low bits of the sum.
inline constexpr double kShifter = 0x1.8p52;

// For -1022 <= exponent <= 1023.
RB_HOST_DEVICE double PowerOfTwo(int exponent) {
  return BitCast<double>(static_cast<uint64_t>(exponent + kDoubleBias) << kDoubleFractionBits);
}

RB_HOST_DEVICE int BiasedExponent(double value) {
  return static_cast<int>((BitCast<uint64_t>(value) >> kDoubleFractionBits) & 0x7FF);
}

// The exponent that frexp gives. Widening first makes a denormal an ordinary number.
RB_HOST_DEVICE int FrexpExponent(float value) { return BiasedExponent(value) - kDoubleBias + 1; }

// NOLINTNEXTLINE(misc-redundant-expression)
RB_HOST_DEVICE bool IsNan(float value) { return value != value; }

// Keys order as their values do, so that sorting needs no floating point.
RB_HOST_DEVICE uint32_t OrderedKey(float value) {
  const auto bits = BitCast<uint32_t>(value);
  return (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
}

RB_HOST_DEVICE float ValueOfKey(uint32_t key) {
  return BitCast<float>((key >> 31) != 0 ? key & 0x7FFFFFFFU : ~key);
}

}  // namespace reproboost
