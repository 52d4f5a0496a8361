#include <cfloat>
#include <cmath>
#include <limits>
#include <vector>

#include "tests/support/backend_test.h"
#include "tests/support/matchers.h"
#include "tests/support/random.h"
#include "tests/support/reference/reference.h"

namespace reproboost {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Sums : public BackendTest {
 protected:
  double Sum(const std::vector<double>& terms) {
    return backend_->Sum(ArrayView::Of(terms)).Round();
  }
};
RB_TEST_ON_ALL_BACKENDS(Sums);

TEST_P(Sums, SmallTermsSurviveCancellation) {
  EXPECT_EQ(Sum({1e308, 0x1p-1074, -1e308}), 0x1p-1074);
  EXPECT_EQ(Sum({DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX, -1}), -1);
  EXPECT_EQ(Sum({}), 0);
}

TEST_P(Sums, TiesGoToEvenUnlessAnyLowerBitTipsThem) {
  EXPECT_EQ(Sum({1, 0x1p-53}), 1);
  EXPECT_EQ(Sum({1 + 0x1p-52, 0x1p-53}), 1 + 0x1p-51);
  for (int exponent = -54; exponent >= -1074; exponent -= 17) {
    EXPECT_EQ(Sum({1, 0x1p-53, std::ldexp(1, exponent)}), 1 + 0x1p-52) << exponent;
    EXPECT_EQ(Sum({-1 - 0x1p-52, -0x1p-53, std::ldexp(1, exponent)}), -1 - 0x1p-52) << exponent;
  }
}

TEST_P(Sums, EqualTheReferenceAtEveryScale) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const auto lowest = static_cast<int>(random.Below(1900)) - 1074;
    std::vector<double> terms(1 + random.Below(2000));
    for (double& term : terms) {
      term = std::ldexp(random.Uniform() - 0.5, lowest + static_cast<int>(random.Below(150)));
    }
    EXPECT_EQ(Sum(terms), reference::Sum(terms)) << trial;
  }
}

TEST_P(Sums, TermsThatAreNotFiniteActAsInPython) {
  EXPECT_EQ(Sum({1, kInfinity}), kInfinity);
  EXPECT_EQ(Sum({-kInfinity, 1}), -kInfinity);
  EXPECT_TRUE(std::isnan(Sum({1, std::nan(""), kInfinity})));
  EXPECT_THAT([&] { Sum({kInfinity, -kInfinity}); }, FailsWith("both inf and -inf"));
  EXPECT_THAT([&] { Sum({DBL_MAX, 0x1p970}); }, FailsWith("too large"));
  EXPECT_EQ(Sum({DBL_MAX, 0x1p969}), DBL_MAX);
}

}  // namespace
}  // namespace reproboost
