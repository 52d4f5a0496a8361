#include "src/numeric/fixed_point.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <limits>
#include <vector>

#include "src/conformance/problems/random.h"
#include "src/rules/grid_rule.h"

namespace reproboost {
namespace {

ExponentVotes VotesOf(const std::vector<GradientPair>& pairs) {
  ExponentVotes votes{};
  for (const auto& [g, h] : pairs) {
    votes[ExponentSlot(g)].g += Vote(h);
    votes[ExponentSlot(h)].h += Vote(h);
  }
  return votes;
}

GridChoice GridOf(const std::vector<GradientPair>& pairs) { return ChooseGrid(VotesOf(pairs)); }

TEST(Grid, OrdinaryGradientsTakeOneLimbBelowTheLargest) {
  const Grid grid = GridOf({{0.75F, 0.25F}, {-3, 0.1F}, {0.01F, 0.2F}}).grid;
  EXPECT_EQ(grid.limbs, 1);
  EXPECT_EQ(grid.g_exponent, 2 - 30);
  EXPECT_EQ(grid.h_exponent, -1 - 30);
}

TEST(Grid, KeepsTwelveBitsBelowTheMedian) {
  for (const auto& [outlier, limbs] :
       {std::pair{0x1p18F, 1}, {0x1p19F, 2}, {0x1p48F, 2}, {0x1p49F, 3}, {0x1p78F, 3}}) {
    const GridChoice choice = GridOf({{1, 1}, {1, 1}, {outlier, 1}});
    EXPECT_EQ(choice.grid.limbs, limbs) << outlier;
    EXPECT_FALSE(choice.capped);
  }
  const GridChoice capped = GridOf({{1, 1}, {1, 1}, {0x1p79F, 1}});
  EXPECT_EQ(capped.grid.limbs, 3);
  EXPECT_TRUE(capped.capped);
}

TEST(Grid, TakesTheLowerOfTwoMedians) { EXPECT_EQ(GridOf({{1, 1}, {0x1p20F, 1}}).grid.limbs, 2); }

TEST(Grid, FittedRowsHardlyVoteAndHeavyOnesVoteOnce) {
  EXPECT_EQ(GridOf({{1e-9F, 1e-9F}, {1e-9F, 1e-9F}, {0.5F, 0.25F}}).grid.limbs, 1);
  EXPECT_EQ(GridOf({{1, 1}, {1, 1}, {1e10F, 1e10F}}).grid.limbs, 2);
}

TEST(Grid, ZerosTakeOneLimb) { EXPECT_EQ(GridOf({{0, 0}, {0, 0}}).grid.limbs, 1); }

TEST(Grid, SeesWhatIsNotFinite) {
  EXPECT_TRUE(AllFinite(VotesOf({{FLT_MAX, 0x1p-149F}})));
  EXPECT_FALSE(AllFinite(VotesOf({{std::numeric_limits<float>::infinity(), 0}})));
  EXPECT_FALSE(AllFinite(VotesOf({{1, std::nanf("")}})));
}

TEST(Rounding, TiesGoToEvenAndAPositiveHessianSurvives) {
  constexpr Grid kWholeNumbers{1, 0, 0};
  EXPECT_EQ(RoundToLimb({2.5F, 3.5F}, kWholeNumbers, 0), (Limb{2, 4}));
  EXPECT_EQ(RoundToLimb({-2.5F, 0}, kWholeNumbers, 0), (Limb{-2, 0}));
  EXPECT_EQ(RoundToLimb({1e-16F, 1e-16F}, kWholeNumbers, 0), (Limb{0, 1}));
}

TEST(Rounding, EveryLimbCarriesTheSign) {
  constexpr Grid kThreeLimbs{3, 0, 0};
  constexpr GradientPair kPair{-(0x1p61F + 0x1p40F), 0x1p31F + 0x1p10F};
  EXPECT_EQ(RoundToLimb(kPair, kThreeLimbs, 2), (Limb{-2, 0}));
  EXPECT_EQ(RoundToLimb(kPair, kThreeLimbs, 1), (Limb{-1024, 2}));
  EXPECT_EQ(RoundToLimb(kPair, kThreeLimbs, 0), (Limb{0, 1024}));
}

TEST(WideInteger, ConvertsAsTheCompilerDoesAlsoNearTies) {
  Random random(1);
  for (int trial = 0; trial < 100000; ++trial) {
    // Up to 54 random bits, so that half are ties, and then a nudge at the very bottom.
    Int128 value = static_cast<Int128>(random.Next() >> 10) << random.Below(70);
    value += static_cast<int>(random.Below(3)) - 1;
    if (trial % 2 == 0) value = -value;
    ASSERT_EQ(ToDouble(value), static_cast<double>(value));
  }
}

}  // namespace
}  // namespace reproboost
