#include "src/boost/bin_cache.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "src/backend/cpu/cpu_backend.h"
#include "src/boost/trainer.h"
#include "src/conformance/problems/configurations.h"
#include "src/model/digest.h"

namespace reproboost {
namespace {

class BinCacheTest : public testing::Test {
 protected:
  // Whether a training sorted any column. It must give the model that one without a cache gives.
  bool SortsAgain(const Table& table, BinCache& cache, const ParamTexts& params = {}) {
    struct Counted final : BatchSource {
      void ForEach(const std::function<void(const Batch&)>& visit) const override {
        ++passes;
        inner->ForEach(visit);
      }
      std::shared_ptr<const BatchSource> inner;
      mutable size_t passes = 0;
    };
    const auto source = std::make_shared<Counted>();
    source->inner = PackedFeatures(table, {});
    DatasetInputs inputs;
    inputs.features = source;
    inputs.schema.types = table.FeatureTypes();
    inputs.rows.labels = {ArrayView::Of(table.labels)};
    inputs.rows.weights = ArrayView::Of(table.weights);
    const Dataset dataset(std::move(inputs), context_);

    std::vector<std::pair<std::string, size_t>> found;
    for (BinCache* own : {&cache, static_cast<BinCache*>(nullptr)}) {
      source->passes = 0;
      Trainer trainer(ParseParams(params), dataset, *backend_, context_, GradientSource::kObjective,
                      std::nullopt, own);
      trainer.BoostRound();
      found.emplace_back(Digest(trainer.model()), source->passes);
    }
    EXPECT_EQ(found[0].first, found[1].first);
    return found[0].second == found[1].second;
  }

  const Context context_{2};
  const std::unique_ptr<Backend> backend_ = cpu::MakeBackend(context_);
  const Table table_ = ConfigurationNamed("categories").GenerateTable();
  BinCache cache_;
};

TEST_F(BinCacheTest, OtherParametersAndLabelsUseTheSameBins) {
  EXPECT_TRUE(SortsAgain(table_, cache_));
  EXPECT_FALSE(SortsAgain(table_, cache_, {{"max_depth", "2"}, {"subsample", "0.5"}}));
  Table relabelled = table_;
  std::ranges::reverse(relabelled.labels);
  EXPECT_FALSE(SortsAgain(relabelled, cache_));
  EXPECT_TRUE(SortsAgain(table_, cache_, {{"max_bin", "7"}}));
  EXPECT_FALSE(SortsAgain(table_, cache_, {{"max_bin", "7"}}));
}

TEST_F(BinCacheTest, AnyChangeToFeaturesOrWeightsIsSeen) {
  std::vector<Table> others(4, table_);
  const size_t row = std::ranges::max_element(table_.weights) - table_.weights.begin();
  others[0].columns.back()[row] = 0.123F;
  others[1].weights[row] *= 2;
  others[2].categorical_columns = 1;
  std::swap(others[3].columns[0], others[3].columns[1]);
  others.push_back(Shuffled(table_, 1));
  for (const Table& other : others) {
    EXPECT_TRUE(SortsAgain(table_, cache_));
    EXPECT_TRUE(SortsAgain(other, cache_));
  }
}

TEST_F(BinCacheTest, EachFoldHasItsOwn) {
  const Table other = Shuffled(table_, 1);
  for (const bool is_first : {true, false}) {
    EXPECT_EQ(SortsAgain(table_, *cache_.OfFold(0)), is_first);
    EXPECT_EQ(SortsAgain(other, *cache_.OfFold(1)), is_first);
  }
}

}  // namespace
}  // namespace reproboost
