// How far a result may be from an outside reference. Our own back ends get no margin at all.
#pragma once

#include <cmath>

namespace reproboost {

// Two types, so that one cannot be passed for the other.
struct Relative {
  constexpr explicit Relative(double share) : value(share) {}
  double value;
};

struct Absolute {
  constexpr explicit Absolute(double amount) : value(amount) {}
  double value;
};

struct Margin {
  constexpr Margin(Relative share, Absolute amount) : relative(share), absolute(amount) {}

  // `scale` is what the relative margin is a share of.
  bool Allows(double actual, double expected, double scale) const {
    if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
    const double error = std::abs(actual - expected);
    return std::isfinite(error) && error <= absolute.value + relative.value * std::abs(scale);
  }

  Relative relative;
  Absolute absolute;
};

// One unit in the last place, and the smallest denormal.
inline constexpr Margin kFloat32Margin{Relative(0x1p-23), Absolute(0x1p-149)};
// The worst case of a plain float64 sum of 2^17 terms, as a share of the sum of their magnitudes.
inline constexpr Margin kFloat64Margin{Relative(0x1p-36), Absolute(0x1p-1074)};
inline constexpr Margin kIntegerMargin{Relative(0), Absolute(0)};
// Between the ranks of our cuts and of stock's approximate ones, as shares of the total weight.
inline constexpr Margin kRankMargin{Relative(0), Absolute(0.01)};

}  // namespace reproboost
