#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "src/backend/cpu/split_kernel.h"
#include "src/conformance/problems/random.h"

namespace reproboost::cpu {
namespace {

Split BestOfAll(const NodeSearch& node) {
  const auto column = node.Column<int64_t>(0);
  const Range bins{0, column.bins.bins};
  const LimbSum missing = node.total.As<int64_t>() - column.SumOver(bins);
  Split best{};
  column.ForEachSplit(bins, {}, missing, [&](SplitRule rule, LimbSum left) {
    node.Try(node.Scorer(), rule, rule.ScanStep(), left, best);
  });
  return best;
}

// The hardest gain to reach is the best split's own, where every rounding counts.
TEST(SplitSieve, NeverHoldsBackASplitThatReachesTheGain) {
  Random random(1);
  const auto pick = [&](auto choices) { return choices[random.Below(choices.size())]; };
  size_t splits = 0;
  for (int trial = 0; trial < 40'000; ++trial) {
    const auto bins = static_cast<BinIndex>(1 + random.Below(trial % 8 == 0 ? 200 : 4));
    const ColumnBins column{0, 0, bins, random.Below(2) == 0, true, false};
    const uint64_t spread = uint64_t{1} << (1 + random.Below(50));
    const auto bias = static_cast<int64_t>(random.Below(2) * random.Below(uint64_t{1} << 50));
    std::vector<LimbSum> histogram(column.slots());
    LimbSum total{};
    for (LimbSum& sum : histogram) {
      if (random.Below(4) == 0) continue;
      sum = {bias + static_cast<int64_t>(random.Below(spread) - spread / 2),
             static_cast<int64_t>(random.Below(spread) - (trial % 16 == 1 ? spread / 4 : 0))};
      total += sum;
    }
    const auto exponent = [&] {
      return static_cast<int>(random.Below(trial % 2 == 0 ? 260 : 40)) -
             (trial % 2 == 0 ? 175 : 50);
    };
    const Grid grid{1, exponent(), exponent()};
    const SplitParams params{pick(std::array{0.0F, 1.0F, 1e-20F, 1e30F}),
                             pick(std::array{0.0F, 0.0F, 0.5F}), pick(std::array{0.0F, 0.0F, 0.7F}),
                             pick(std::array{0.0F, 1.0F})};
    const ColumnPolicy policy{0, pick(std::array{0.0F, 0.0F, 1.0F})};
    const WeightBounds bounds = trial % 5 == 0 ? WeightBounds{0.25F, 3} : WeightBounds{};
    const NodeSearch node{total.As<Int128>(),
                          histogram.data(),
                          histogram.size(),
                          &column,
                          &policy,
                          nullptr,
                          bounds,
                          grid,
                          params};
    const Split expected = BestOfAll(node);
    splits += expected.candidate.gain > 0 ? 1 : 0;
    for (const SimdTarget target : kSimdTargets) {
      if (!IsSupported(target)) continue;
      ASSERT_EQ(BestNumericSplit(target, node, {0, 1}, expected.candidate.gain), expected)
          << "trial " << trial << " on " << NameOf(target);
    }
  }
  EXPECT_GT(splits, 5000);
}

}  // namespace
}  // namespace reproboost::cpu
