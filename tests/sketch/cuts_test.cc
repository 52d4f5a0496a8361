#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "src/conformance/problems/random.h"
#include "src/conformance/reference/reference.h"
#include "tests/support/backend_test.h"

namespace reproboost {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

std::vector<float> Count(size_t size, float first = 0) {
  std::vector<float> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<uint32_t> Bits(const std::vector<float>& values) {
  std::vector<uint32_t> bits(values.size());
  std::ranges::transform(values, bits.begin(), BitCast<uint32_t, float>);
  return bits;
}

class ExactCuts : public BackendTest {
 protected:
  Cuts CutsOf(const Table& table, size_t max_bin) {
    return ComputeCuts(MakeDataset(table, context_), max_bin, *backend_);
  }
};
RB_TEST_ON_ALL_BACKENDS(ExactCuts);

TEST_P(ExactCuts, EvenValuesGetEvenBins) {
  std::vector<float> expected;
  for (int cut = 501; cut < 10000; cut += 500) expected.push_back(static_cast<float>(cut));
  expected.push_back(20000);
  EXPECT_THAT(CutsOf({{Count(10001)}}, 20).values, ElementsAreArray(expected));
}

TEST_P(ExactCuts, FewValuesGetABinEach) {
  EXPECT_THAT(CutsOf({{{7, -2, 7, 7, 7, 7, 3}}}, 3).values, ElementsAre(3, 7, 14.00001F));
}

TEST_P(ExactCuts, HeavyValueCountsForOneBin) {
  EXPECT_THAT(CutsOf({{Count(8, 1)}, {}, {1, 1, 20, 1, 1, 1, 1, 1}}, 4).values,
              ElementsAre(4, 5, 7, 16.00001F));
}

TEST_P(ExactCuts, PointMassLeavesTheOtherBinsToTheTail) {
  for (const float first : {1.0F, -10000.0F}) {
    std::vector<float> column = Count(10000, first);
    column.resize(100000, 0);
    const Cuts cuts = CutsOf({{column}}, 256);
    std::vector<size_t> rows(cuts.values.size());
    for (const float value : column) {
      ++rows.at(std::ranges::upper_bound(cuts.values, value) - cuts.values.begin());
    }
    std::ranges::sort(rows);
    ASSERT_EQ(rows.size(), 256);
    EXPECT_THAT((std::array{rows[0], rows[254], rows[255]}), ElementsAre(39, 40, 90000));
  }
}

TEST_P(ExactCuts, MissingValuesTakeOneOf256Codes) {
  Table table{{Count(1000), Count(1000)}};
  table.columns[1][5] = kMissing;
  EXPECT_THAT(CutsOf(table, 256).ptrs, ElementsAre(0, 256, 511));
  EXPECT_THAT(CutsOf(table, 100).ptrs, ElementsAre(0, 100, 200));
}

TEST_P(ExactCuts, LastCutIsFiniteEvenForEmptyAndHugeColumns) {
  EXPECT_THAT(CutsOf({{{kMissing, kMissing}, {3e38F, 3e38F}, {-1000, -1000}}}, 256).values,
              ElementsAre(1e-5F, FLT_MAX, 0));
}

TEST_P(ExactCuts, RowsOfWeightZeroAreAbsent) {
  const Table with{
      {{1, 2, 99, 3}, {5, kMissing, 6, kMissing}, {7, 8, kMissing, 9}}, {}, {1, 2, 0, 3}};
  const std::array<size_t, 3> others = {0, 1, 3};
  EXPECT_EQ(CutsOf(with, 2), CutsOf(Reordered(with, others), 2));
}

// Mixes kinds of value, in shares that differ from column to column.
std::vector<float> AwkwardColumn(size_t rows, Random& random) {
  std::vector<size_t> kinds(1 + random.Below(6));
  for (size_t& kind : kinds) kind = random.Below(8);
  const size_t tied_values = 1 + random.Below(300);
  std::vector<float> column;
  for (size_t row = 0; row < rows; ++row) {
    const double sign = random.Below(2) == 0 ? 1 : -1;
    const std::array<double, 8> choices = {
        random.Uniform() * sign,
        static_cast<double>(random.Below(tied_values)),
        42,
        0.0 * sign,
        static_cast<double>(random.Below(50)) * 0x1p-149 * sign,
        std::floor(std::log2(random.Uniform() + 1e-9)),  // Each half as common as the one before.
        std::ldexp(sign, static_cast<int>(random.Below(276)) - 149),
        kMissing};
    column.push_back(static_cast<float>(choices[kinds[random.Below(kinds.size())]]));
  }
  return column;
}

TEST_P(ExactCuts, EqualTheReferenceOnRandomColumns) {
  Random random(1);
  for (size_t trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    const size_t rows = 1 + random.Below(trial % 3 == 0 ? 30 : 1500);
    Table table;
    for (int column = 0; column < 5; ++column) table.columns.push_back(AwkwardColumn(rows, random));
    if (trial % 2 == 0) {
      const size_t exponents = 1 + random.Below(50);
      for (size_t row = 0; row < rows; ++row) {
        const auto whole = static_cast<float>(row == 0 ? 1 : random.Below(4));
        table.weights.push_back(std::ldexp(whole, -static_cast<int>(random.Below(exponents))));
      }
    }
    const size_t max_bin = std::array{2, 3, 7, 20, 64, 255, 256, 1000}[random.Below(8)];
    const Packing packing{static_cast<Container>(random.Below(3)), 1 + random.Below(2 * rows)};

    // The group size is that of a few columns, so that there are several passes.
    const Cuts cuts = ComputeCuts(MakeDataset(table, context_, packing), max_bin,
                                  *Open(context_, trial), random.Below(6 * rows));
    const Cuts expected = reference::CutsOf(table, max_bin);
    ASSERT_EQ(Bits(cuts.values), Bits(expected.values));
    ASSERT_EQ(Bits(cuts.min_values), Bits(expected.min_values));
    ASSERT_EQ(cuts, expected);
  }
}

}  // namespace
}  // namespace reproboost
