#include <cfloat>
#include <cmath>
#include <limits>
#include <vector>

#include "src/conformance/problems/random.h"
#include "src/conformance/reference/reference.h"
#include "tests/support/backend_test.h"
#include "tests/support/matchers.h"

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

// The CPU adds a block of floats as doubles if their exponents are close enough.
TEST_P(Sums, FloatsOfEverySpreadLoseNoBit) {
  Random random(2);
  for (int trial = 0; trial < 120; ++trial) {
    const int top = std::array{0, 126, -120}[trial % 3];
    std::vector<float> terms(1100, std::ldexp(2 - 0x1p-23F, top));
    for (size_t i = 0; i < terms.size(); i += 1 + random.Below(300)) {
      terms[i] = std::ldexp(1 + 0x1p-23F, top - trial / 3) * static_cast<float>(i % 3);
    }
    ExactSum difference = backend_->Sum(ArrayView::Of(terms));
    for (const float term : terms) difference.Add(-term);
    EXPECT_EQ(difference.Round(), 0) << trial;
  }
  const std::vector<float> infinite(1024, INFINITY);
  EXPECT_EQ(backend_->Sum(ArrayView::Of(infinite)).Round(), kInfinity);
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
