#include "src/tree/grower.h"

#include <cfloat>
#include <cmath>

#include "src/boost/trainer.h"
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/table_stages.h"
#include "src/model/digest.h"
#include "tests/support/backend_test.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

using testing::ElementsAre;
using testing::Field;

class Growing : public BackendTest {
 protected:
  Model TrainOn(const Problem& problem) { return Train(Trial(problem, *backend_, context_)); }

  // With leaves that are the means of their labels.
  Tree FirstTree(const Table& table, ParamTexts params) {
    params.insert(params.end(), {{"lambda", "0"}, {"eta", "1"}, {"base_score", "0"}});
    return TrainOn(Problem(table, params)).trees.front();
  }

  std::vector<TreeNode> Stump(const Table& table) {
    return FirstTree(table, {{"max_depth", "1"}}).nodes;
  }
};
RB_TEST_ON_ALL_BACKENDS(Growing);

auto HasValue(float value) { return Field(&TreeNode::value, value); }

TEST_P(Growing, StumpWorkedOutByHand) {
  const std::vector<TreeNode> nodes = Stump({{{1, 2, 3, 4}}, {10, 20, 70, 80}});
  ASSERT_THAT(nodes, ElementsAre(HasValue(3), HasValue(15), HasValue(75)));
  EXPECT_EQ(nodes[0].gain, 2 * 15 * 15 + 2 * 75 * 75 - 4 * 45 * 45);
  EXPECT_FALSE(nodes[0].missing_left);
}

TEST_P(Growing, AGainMustReachGammaAndExceedAMillionth) {
  const Table gains_3600{{{1, 1, 2, 2}}, {10, 20, 70, 80}};
  EXPECT_EQ(FirstTree(gains_3600, {{"gamma", "3600"}}).nodes.size(), 3);
  EXPECT_EQ(FirstTree(gains_3600, {{"gamma", "3600.0003"}}).nodes.size(), 1);
  // Two rows gain half the square of their difference.
  EXPECT_EQ(Stump({{{1, 2}}, {0, 1.41e-3F}}).size(), 1);
  EXPECT_EQ(Stump({{{1, 2}}, {0, 1.42e-3F}}).size(), 3);
}

TEST_P(Growing, OfLeavesWithEqualGainsTheLowerSplitsFirst) {
  const Tree tree = FirstTree({{{1, 2, 3, 4}}, {0, 2, 100, 102}},
                              {{"grow_policy", "lossguide"}, {"max_leaves", "3"}});
  EXPECT_THAT(tree.nodes,
              ElementsAre(HasValue(3), HasValue(2), HasValue(101), HasValue(0), HasValue(2)));
}

TEST_P(Growing, CategoriesAreOneHotOnlyBelowTheLimit) {
  const Table four{{{0, 1, 2, 3}}, {0, 0, 9, 9}, {}, /*categorical_columns=*/1};
  const auto leaves_under = [&](const char* limit) {
    const Tree tree = FirstTree(four, {{"max_depth", "1"}, {"max_cat_to_onehot", limit}});
    return std::vector{tree.nodes.at(1).hessian, tree.nodes.at(2).hessian};
  };
  EXPECT_THAT(leaves_under("4"), ElementsAre(2, 2));
  EXPECT_THAT(leaves_under("5"), ElementsAre(3, 1));
}

TEST_P(Growing, ColumnsAreDrawnByRankAndNotByPosition) {
  const Table table = ConfigurationNamed("f16").GenerateTable();
  const auto digest_in = [&](const std::vector<size_t>& order) {
    DenseBatch batch{table.rows(), {}};
    DatasetInputs inputs;
    for (const size_t column : order) {
      batch.columns.push_back(ArrayView::Of(table.columns[column]));
      inputs.schema.names.push_back(Concat("column", column));
    }
    inputs.features = std::make_shared<ResidentBatches>(std::vector<Batch>{batch});
    inputs.rows.labels = {ArrayView::Of(table.labels)};
    const Dataset dataset(std::move(inputs), context_);
    Trainer trainer(ParseParams({{"feature_order", "name"}, {"colsample_bynode", "0.5"}}), dataset,
                    *backend_, context_);
    trainer.BoostRound();
    return Digest(trainer.model());
  };
  EXPECT_EQ(digest_in({3, 0, 4, 2, 1}), digest_in({0, 1, 2, 3, 4}));
}

TEST_P(Growing, MissingValuesJoinTheSideTheyResemble) {
  const std::vector<float> column = {1, 2, kMissing};
  EXPECT_TRUE(Stump({{column}, {0, 9, 0}})[0].missing_left);
  EXPECT_FALSE(Stump({{column}, {0, 9, 9}})[0].missing_left);
}

TEST_P(Growing, ThresholdsStayFiniteAndRouteAsBinsDo) {
  // Present against missing: at the last cut if it is above every value, else below them all.
  const std::vector<TreeNode> huge = Stump({{{3e38F, 1, kMissing}}, {5, 5, 0}});
  EXPECT_THAT(huge, ElementsAre(HasValue(FLT_MAX), HasValue(5), HasValue(0)));
  const std::vector<TreeNode> largest = Stump({{{FLT_MAX, -FLT_MAX, kMissing}}, {5, 5, 0}});
  ASSERT_THAT(largest, ElementsAre(HasValue(-FLT_MAX), HasValue(0), HasValue(5)));
  EXPECT_TRUE(largest[0].missing_left);
}

TEST_P(Growing, OneRowAndConstantOrEmptyColumnsGiveALeaf) {
  EXPECT_THAT(Stump({{{1}, {kMissing}}, {6}}), ElementsAre(HasValue(6)));
  EXPECT_THAT(Stump({{{1, 1}, {kMissing, kMissing}}, {2, 4}}), ElementsAre(HasValue(3)));
  EXPECT_THAT(Stump({{{kMissing, kMissing}}, {2, 4}}), ElementsAre(HasValue(3)));
}

TEST_P(Growing, RowsOfWeightZeroAreAbsent) {
  for (const char* name : {"u8", "f32", "f16"}) {
    const Configuration& configuration = ConfigurationNamed(name);
    Table table = configuration.GenerateTable();
    table.weights.assign(table.rows(), 1.5F);
    std::vector<size_t> kept;
    for (size_t row = 0; row < table.rows(); ++row) {
      if (row % 3 != 0) {
        kept.push_back(row);
        continue;
      }
      table.weights[row] = 0;
      table.columns[0][row] = row % 2 == 0 ? kMissing : 1e30F;
    }
    EXPECT_EQ(TrainOn({table, configuration.params}).trees,
              TrainOn({Reordered(table, kept), configuration.params}).trees)
        << name;
  }
}

TEST_P(Growing, AnyBudgetForHistogramsGivesTheSameDeepTree) {
  TableSpec spec = ConfigurationNamed("f16").table;
  spec.rows = 600;
  Problem problem(Generate(spec, 1), {{"max_depth", "0"}, {"max_bin", "16"}});
  problem.rounds = 1;
  const Model expected = reference::Train(problem.table, problem.params, problem.rounds);
  ASSERT_GT(expected.trees.front().nodes.size(), 300);
  for (const size_t bytes : {0, 7'000, 20'000, 1 << 30}) {
    problem.params.tree.histogram_bytes = bytes;
    EXPECT_EQ(TrainOn(problem).trees, expected.trees) << bytes;
  }
}

TEST_P(Growing, AColumnMayHaveMoreBinsThanSixteenBitsCount) {
  TableSpec spec = ConfigurationNamed("many-bins").table;
  spec.rows = 90'000;
  spec.columns = 1;
  Problem problem(Generate(spec, 1), {{"max_depth", "2"}, {"max_bin", "70000"}});
  problem.rounds = 1;
  EXPECT_EQ(TrainOn(problem).trees, reference::Train(problem.table, problem.params, 1).trees);
}

TEST_P(Growing, AColumnMayHaveMoreCategoriesThanSixteenBitsCount) {
  Table table{{{}}, {}, {}, /*categorical_columns=*/1};
  for (size_t row = 0; row < 70'000; ++row) {
    table.columns[0].push_back(row % 1000 == 0 ? kMissing : static_cast<float>(row * 3));
    table.labels.push_back(static_cast<float>(row * 7919 % 10'007));
  }
  Problem problem(table, {{"max_depth", "1"}, {"max_cat_threshold", "5"}});
  problem.rounds = 1;
  ASSERT_EQ(problem.ReferenceModel().trees.front().right_categories.size(), 1);
  EXPECT_EQ(TrainOn(problem).trees, problem.ReferenceModel().trees);
}

TEST_P(Growing, EachTargetHasItsOwnLabelsAndBaseMargins) {
  Table table = ConfigurationNamed("absolute").GenerateTable();
  table.weights.clear();
  const std::vector<float> other(table.labels.rbegin(), table.labels.rend());
  const std::vector<std::vector<float>> starts = {std::vector(table.rows(), 2.0F),
                                                  std::vector(table.rows(), 5.0F)};
  DatasetInputs inputs;
  inputs.features = std::make_shared<ResidentBatches>(std::vector<Batch>{DenseBatch{
      table.rows(), {ArrayView::Of(table.columns[0]), ArrayView::Of(table.columns[1])}}});
  inputs.rows.labels = {ArrayView::Of(table.labels), ArrayView::Of(other)};
  inputs.rows.base_margins = {ArrayView::Of(starts[0]), ArrayView::Of(starts[1])};
  const Dataset dataset(std::move(inputs), context_);
  const ParamTexts::value_type objective = {"objective", "reg:absoluteerror"};
  Trainer trainer(ParseParams({objective}), dataset, *backend_, context_);
  trainer.BoostRound();
  for (size_t target = 0; target < 2; ++target) {
    const Params alone = ParseParams({objective, {"base_score", Concat(starts[target].front())}});
    EXPECT_EQ(trainer.model().trees[target].nodes,
              reference::Train(table, alone, 1).trees[0].nodes);
    table.labels = other;
  }
}

TEST_P(Growing, WarnsOnceWhenThreeLimbsAreTooFew) {
  std::vector<std::string> warnings;
  const Context context(1, {nullptr, [&](const std::string& text) { warnings.push_back(text); }});
  const auto backend = Open(context);
  Train(Trial(Problem({{{1, 2, 3}}, {1, 1, 1e12F}}, {{"base_score", "0"}}), *backend, context));
  EXPECT_THAT(warnings, testing::IsEmpty());
  Train(Trial(Problem({{{1, 2, 3}}, {1e-15F, 1e-15F, 1e15F}}, {{"base_score", "0"}}), *backend,
              context));
  EXPECT_THAT(warnings, ElementsAre(testing::HasSubstr("more than 90 bits")));
}

TEST_P(Growing, OverflowIsAnErrorThatNamesItsCause) {
  EXPECT_THAT([&] { Stump({{{1, 2}}, {1, 1e30F}, {1, 1e30F}}); },
              FailsWith("row 1, output 0: the gradient is not finite"));
  EXPECT_THAT([&] { TrainOn(Problem({{{1}}, {1e30F}}, {{"eta", "1e20"}, {"base_score", "0"}})); },
              FailsWith("a leaf's value overflows"));
}

}  // namespace
}  // namespace reproboost
