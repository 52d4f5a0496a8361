#include "src/numeric/elementary.h"
#include <numbers>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace reproboost {
namespace {

constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();

// Against libm in double, in units of the float's last place. Set EVERY_FLOAT to try all of them.
double WorstError(float (*own)(float), double (*exact)(double)) {
  const uint64_t step = std::getenv("EVERY_FLOAT") == nullptr ? 509 : 1;
  double worst = 0;
  for (uint64_t bits = 0; bits < uint64_t{1} << 32; bits += step) {
    const auto x = BitCast<float>(static_cast<uint32_t>(bits));
    const float result = own(x);
    const double wanted = exact(x);
    if (std::isnan(wanted) || std::isinf(static_cast<float>(wanted)) || wanted == 0) {
      const bool same =
          std::isnan(wanted) ? std::isnan(result) : result == static_cast<float>(wanted);
      if (!same) return kFloatInfinity;
      continue;
    }
    if (!std::isfinite(result)) return kFloatInfinity;
    const int last_place = std::max(std::ilogb(wanted), -126) - 23;
    worst = std::max(worst, std::ldexp(std::abs(result - wanted), -last_place));
  }
  testing::Test::RecordProperty("worst_ulp", std::to_string(worst));
  return worst;
}

TEST(Exp, IsNearlyCorrectlyRounded) {
  EXPECT_LT(WorstError(Exp, [](double x) { return std::exp(x); }), 0.5002);
}

TEST(Log, IsNearlyCorrectlyRounded) {
  EXPECT_LT(WorstError(Log, [](double x) { return std::log(x); }), 0.5002);
}

TEST(Log1p, IsNearlyCorrectlyRounded) {
  EXPECT_LT(WorstError(Log1p, [](double x) { return std::log1p(x); }), 0.5002);
}

TEST(Tanh, IsNearlyCorrectlyRounded) {
  EXPECT_LT(WorstError(Tanh, [](double x) { return std::tanh(x); }), 0.501);
}

TEST(Expm1, IsNearlyCorrectlyRounded) {
  EXPECT_LT(WorstError(Expm1, [](double x) { return std::expm1(x); }), 0.51);
}

TEST(MillsRatio, HasTwelveDigits) {
  for (int step = 0; step < 3500; ++step) {
    const double z = step / 100.0;
    const double wanted =
        std::erfc(z / std::numbers::sqrt2) * std::exp(z * z / 2) * std::sqrt(std::numbers::pi / 2);
    ASSERT_NEAR(MillsRatio(z), wanted, wanted * 1e-12) << z;
  }
}

// Metrics add it to numbers near 1, so its zeros at 1 and 2 need no relative accuracy.
TEST(LogGamma, IsWithinAnUlpOrTwelveDecimalPlaces) {
  for (uint32_t bits = 1; bits < BitCast<uint32_t>(1e36F); bits += 5003) {
    const auto x = BitCast<float>(bits);
    const double wanted = std::lgamma(double{x});  // NOLINT(concurrency-mt-unsafe)
    ASSERT_NEAR(LogGamma(x), wanted, std::abs(wanted) * 0x1p-23 + 1e-12) << x;
  }
}

TEST(Exp, HasTheUsualSpecialValues) {
  EXPECT_EQ(Exp(0), 1);
  EXPECT_EQ(Exp(-kFloatInfinity), 0);
  EXPECT_EQ(Exp(kFloatInfinity), kFloatInfinity);
}

TEST(Log, HasTheUsualSpecialValues) {
  EXPECT_EQ(Log(1), 0);
  EXPECT_EQ(Log(0), -kFloatInfinity);
  EXPECT_EQ(Log(-0.0F), -kFloatInfinity);
  EXPECT_EQ(Log(kFloatInfinity), kFloatInfinity);
  EXPECT_TRUE(std::isnan(Log(-1)));
}

}  // namespace
}  // namespace reproboost
