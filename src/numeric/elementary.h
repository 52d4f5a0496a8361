// exp, log and their kin, with the same bits everywhere, which libm and CUDA's versions lack.
//
// All work in double with IEEE basic operations only, and round to float once. Those that a loss
// uses have no branches, so that loops over them vectorise. docs/how-it-works.md gives their error.
#pragma once

#include <cmath>
#include <cstdint>

#include <array>
#include "src/numeric/float_bits.h"

namespace reproboost {

inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;

// For |x| <= 700, to 11 digits.
RB_HOST_DEVICE double WideExp(double x) {
  // x = k ln 2 + r with |r| <= ln 2 / 2. The sum leaves k in the low bits of `shifted`.
  const double shifted = x * (1 / kLn2) + kShifter;
  const double r = x - (shifted - kShifter) * kLn2;
  const auto two_to_k =
      BitCast<double>((BitCast<uint64_t>(shifted) + kDoubleBias) << kDoubleFractionBits);

  // Taylor's series to r^9, in pairs of terms to shorten the chain of dependent operations.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const double high = 1.0 / 40320 + r * (1.0 / 362880);
  return (low + r4 * (middle + r4 * high)) * two_to_k;
}

// For 2^-1000 <= x <= 2^1000, to 13 digits.
RB_HOST_DEVICE double WideLog(double x) {
  // x = 2^k m with sqrt(1/2) <= m < sqrt(2).
  const int k = BiasedExponent(x * 0x1.6a09e667f3bcdp0) - kDoubleBias;
  const double m = x * PowerOfTwo(-k);

  // log m = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where |s| < 0.172.
  const double s = (m - 1) / (m + 1);
  const double s2 = s * s;
  const double tail = 1.0 / 9 + s2 * (1.0 / 11 + s2 * (1.0 / 13 + s2 * (1.0 / 15)));
  const double series = 1 + s2 * (1.0 / 3 + s2 * (1.0 / 5 + s2 * (1.0 / 7 + s2 * tail)));
  return k * kLn2 + 2 * s * series;
}

// A logarithm of x: `ordinary` if x is positive and finite, and else what IEEE 754 asks for.
RB_HOST_DEVICE float WithLogEdges(float x, double ordinary) {
  const auto infinity = BitCast<float>(0x7F800000U);
  const float not_positive = x == 0 ? -infinity : BitCast<float>(0x7FC00000U);
  const float positive = x < infinity ? static_cast<float>(ordinary) : infinity;
  return x > 0 ? positive : not_positive;
}

RB_HOST_DEVICE float Exp(float x) {
  // Beyond these bounds the result is zero or infinite anyway. A NaN passes through.
  const float not_low = x < -110.0F ? -110.0F : x;
  return static_cast<float>(WideExp(not_low > 90.0F ? 90.0F : not_low));
}

RB_HOST_DEVICE float Log(float x) { return WithLogEdges(x, WideLog(x)); }

// log(1 + x). Where the sum would round, two terms of the series are enough.
RB_HOST_DEVICE float Log1p(float x) {
  const double wide = x;
  const double near_zero = wide - wide * wide / 2;
  return WithLogEdges(1 + x, ::fabsf(x) < 0x1p-24F ? near_zero : WideLog(1 + wide));
}

RB_HOST_DEVICE float Tanh(float x) {
  const double size = ::fabsf(x) > 20.0F ? 20.0F : ::fabsf(x);
  const double growth = WideExp(2 * size);
  const double near_zero = size - size * size * size / 3;
  return ::copysignf(static_cast<float>(size < 0x1p-12 ? near_zero : (growth - 1) / (growth + 1)),
                     x);
}

// log(gamma(x)) for x > 0, by Stirling's series, to 12 decimal places or digits.
RB_HOST_DEVICE float LogGamma(float x) {
  if (!(x > 0)) return Log(-1);
  if (x == 1 || x == 2) return 0;
  double z = x;
  double skipped = 1;
  while (z < 16) skipped *= z++;
  const double w = 1 / (z * z);
  const double series = (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w * (1.0 / 1680)))) / z;
  constexpr double kHalfLogTwoPi = 0.91893853320467274178;
  return WithLogEdges(x, (z - 0.5) * WideLog(z) - z + kHalfLogTwoPi + series - WideLog(skipped));
}

// exp(x) - 1, for any x.
RB_HOST_DEVICE float Expm1(float x) {
  const double wide = x < -110.0F ? -110.0F : (x > 90.0F ? 90.0F : x);
  const double near_zero = wide + wide * wide / 2 * (1 + wide / 3);
  return static_cast<float>(::fabsf(x) < 0x1p-10F ? near_zero : WideExp(wide) - 1);
}

// log(1 + exp(x)).
RB_HOST_DEVICE float SoftPlus(float x) { return (x > 0 ? x : 0) + Log1p(Exp(-::fabsf(x))); }

// The normal distribution's weight above z, over its density at z. For z >= 0, to 12 digits: the
// polynomial interpolates it at Chebyshev's points.
RB_HOST_DEVICE double MillsRatio(double z) {
  constexpr std::array kCoefficients = {
      5.594322121598654e-08, 3.757668309845030e-08, -5.636963275416442e-07, -2.013330231420696e-07,
      3.633769463501974e-06, 2.780412463228762e-07, -2.197935689057178e-05, -1.102632940804444e-06,
      1.448020837897030e-04, 8.353044945152989e-05, -1.021960981534583e-03, -2.180568033439517e-03,
      4.725112430976612e-03, 3.784794002546081e-02, 1.168852407601803e-01,  2.426023887374126e-01,
      3.809427277049324e-01, 4.733047658269950e-01};
  const double t = 4 / (4 + z);
  double sum = 0;
  for (const double coefficient : kCoefficients) sum = sum * (2 * t - 1) + coefficient;
  return sum * t;
}

// A NaN passes through.
RB_HOST_DEVICE double Clamped(double value, double lowest, double highest) {
  return value < lowest ? lowest : (value > highest ? highest : value);
}

// The larger of the two; `floor` if `value` is NaN, as with fmaxf.
RB_HOST_DEVICE float AtLeast(float value, float floor) { return value > floor ? value : floor; }

}  // namespace reproboost
