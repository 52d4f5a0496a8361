// exp and log that give the same bits everywhere, which libm and CUDA's versions do not.
//
// Both work in double with IEEE basic operations only, and round to float once. They have no
// branches, so that loops over them vectorise. docs/how-it-works.md gives their error.
#pragma once

#include <cstdint>

#include "src/numeric/float_bits.h"

namespace reproboost {

inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;

RB_HOST_DEVICE float Exp(float x) {
  // Beyond these bounds the result is zero or infinite anyway. A NaN passes through.
  const float not_low = x < -110.0F ? -110.0F : x;
  const double bounded = not_low > 90.0F ? 90.0F : not_low;

  // x = k ln 2 + r with |r| <= ln 2 / 2. The sum leaves k in the low bits of `shifted`.
  constexpr double kShifter = 0x1.8p52;
  const double shifted = bounded * (1 / kLn2) + kShifter;
  const double r = bounded - (shifted - kShifter) * kLn2;
  const auto two_to_k =
      BitCast<double>((BitCast<uint64_t>(shifted) + kDoubleBias) << kDoubleFractionBits);

  // Taylor's series to r^9, in pairs of terms to shorten the chain of dependent operations.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const double high = 1.0 / 40320 + r * (1.0 / 362880);
  return static_cast<float>((low + r4 * (middle + r4 * high)) * two_to_k);
}

RB_HOST_DEVICE float Log(float x) {
  // x = 2^k m with sqrt(1/2) <= m < sqrt(2).
  const double wide = x;
  const int k = BiasedExponent(wide * 0x1.6a09e667f3bcdp0) - kDoubleBias;
  const double m = wide * PowerOfTwo(-k);

  // log m = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where |s| < 0.172.
  const double s = (m - 1) / (m + 1);
  const double s2 = s * s;
  const double tail = 1.0 / 9 + s2 * (1.0 / 11 + s2 * (1.0 / 13 + s2 * (1.0 / 15)));
  const double series = 1 + s2 * (1.0 / 3 + s2 * (1.0 / 5 + s2 * (1.0 / 7 + s2 * tail)));
  const auto ordinary = static_cast<float>(k * kLn2 + 2 * s * series);

  const auto infinity = BitCast<float>(0x7F800000U);
  const float not_positive = x == 0 ? -infinity : BitCast<float>(0x7FC00000U);
  const float positive = x < infinity ? ordinary : infinity;
  return x > 0 ? positive : not_positive;
}

}  // namespace reproboost
