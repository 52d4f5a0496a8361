#include "src/model/column_summary.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "src/conformance/problems/generator.h"

namespace reproboost {
namespace {

constexpr size_t kColumns = 5000;

struct Change {
  std::vector<size_t> ranks;
  ChangedColumns found;
};

Change ChangeSome(size_t count, uint64_t seed) {
  Fingerprints before;
  for (size_t rank = 0; rank < kColumns; ++rank) before.columns.push_back(Extend(Mix(seed), rank));
  std::vector<size_t> ranks = RandomOrder(kColumns, seed);
  ranks.resize(count);
  std::ranges::sort(ranks);
  Fingerprints after = before;
  for (const size_t rank : ranks) after.columns[rank] = Mix(after.columns[rank]);
  return {ranks, FindChangedColumns(Summarize(before, {}), Summarize(after, {}))};
}

TEST(ColumnSummary, NamesUpToFiftyChangedColumnsNearlyAlways) {
  size_t incomplete = 0;
  for (uint64_t seed = 1; seed <= 255; ++seed) {
    const auto [ranks, found] = ChangeSome(seed % 51, seed);
    EXPECT_TRUE(std::ranges::includes(ranks, found.ranks));
    EXPECT_EQ(found.has_more, found.ranks != ranks);
    incomplete += found.has_more ? 1 : 0;
  }
  EXPECT_LE(incomplete, 2);
}

TEST(ColumnSummary, SaysThatThereAreMoreAndNeverBlamesAnUnchangedOne) {
  for (const size_t count : {size_t{130}, size_t{400}, kColumns}) {
    const auto [ranks, found] = ChangeSome(count, count);
    EXPECT_TRUE(found.has_more);
    EXPECT_TRUE(std::ranges::includes(ranks, found.ranks));
  }
}

TEST(ColumnSummary, NamesTwoColumnsThatChangedPlaces) {
  Fingerprints before;
  for (size_t rank = 0; rank < kColumns; ++rank) before.columns.push_back(Mix(rank + kColumns));
  for (size_t other = 1; other < 200; ++other) {
    Fingerprints after = before;
    std::swap(after.columns[0], after.columns[other]);
    EXPECT_THAT(FindChangedColumns(Summarize(before, {}), Summarize(after, {})).ranks,
                testing::ElementsAre(0, other));
  }
}

}  // namespace
}  // namespace reproboost
