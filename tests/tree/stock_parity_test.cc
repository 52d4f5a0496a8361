// Given our cuts and our gradients on their grid, stock XGBoost grows the same trees.
#include <algorithm>
#include <cfloat>

#include "src/boost/gradients.h"
#include "src/boost/tree_builder.h"
#include "src/conformance/reference/reference.h"
#include "src/conformance/stages/table_stages.h"
#include "src/conformance/stages/tree_stages.h"
#include "tests/support/backend_test.h"
#include "tests/support/stock_xgboost.h"

namespace reproboost {
namespace {

reference::Gradients OnTheGrid(const reference::Gradients& gradients) {
  const reference::Rounded rounded = reference::Round(gradients);
  EXPECT_EQ(rounded.grid.limbs, 1) << "stock's double sums are exact only for one limb";
  reference::Gradients result;
  for (const GradientSum& units : rounded.units) {
    const RealSum real = rounded.grid.ToReal(units);
    result.push_back({static_cast<float>(real.g), static_cast<float>(real.h)});
  }
  return result;
}

class StockParity : public BackendTest {
 protected:
  void ExpectSameTrees(const Table& table, const ParamTexts& texts) {
    // Later versions write the same categorical splits in another form.
    const Params params = ParseParams(texts, {{"algorithm_version", "1"}});
    const size_t outputs = params.objective.Outputs(1);
    const Dataset dataset = MakeDataset(table, context_);
    TreeBuilder builder(params, dataset, outputs, *backend_, context_);
    const Cuts& cuts = builder.cuts();
    Workspace& workspace = builder.workspace();
    for (size_t output = 0; output < outputs; ++output) {
      workspace.SetMargins(output, std::vector<float>(table.rows()));
    }

    const auto matrix = stock::Matrix::OnCuts(table, cuts, params.max_bin);
    for (size_t column = 0; const std::vector<float>& stock_cuts : matrix.CutsByColumn()) {
      // CutsByColumn drops a lower bound, which a categorical column lacks.
      const size_t dropped = cuts.is_categorical[column] ? 1 : 0;
      ASSERT_THAT(stock_cuts, testing::ElementsAreArray(cuts.Of(column++).subspan(dropped)));
    }
    ParamTexts stock_texts = texts;
    stock_texts.emplace_back("base_score", "0.5");
    stock::Booster booster(matrix, stock_texts);

    Model ours;
    for (int round = 0; round < 4; ++round) {
      ComputeGradients(params.objective, dataset, outputs, workspace);
      std::vector<reference::Gradients> gradients;
      for (size_t output = 0; output < outputs; ++output) {
        gradients.push_back(OnTheGrid(GradientsIn(workspace, output)));
        const GrownTree grown = builder.Grow(output, params.tree, {});
        workspace.AddTree(output, grown.binned);
        ours.trees.push_back(grown.tree);
      }
      booster.Boost(round, gradients);
    }
    Model theirs;
    theirs.trees = booster.Trees();
    for (Tree& tree : theirs.trees) {
      for (TreeNode& node : tree.nodes) node.value = std::max(node.value, -FLT_MAX);
    }
    EXPECT_GT(ours.trees.front().nodes.size(), 5);
    EXPECT_EQ(Describe(ours).FirstDifferenceFrom(Describe(theirs)), std::nullopt);
  }

  static Table TableOf(std::string_view name) {
    return Generate(ConfigurationNamed(name).table, 5);
  }
};
RB_TEST_ON_ALL_BACKENDS(StockParity);

TEST_P(StockParity, Classification) {
  ExpectSameTrees(TableOf("f32"), {{"objective", "binary:logistic"}, {"max_bin", "255"}});
  ExpectSameTrees(TableOf("point-mass"), {{"objective", "binary:logistic"}, {"max_bin", "32"}});
}

TEST_P(StockParity, ClassesWithWeightsOrSparseRows) {
  const ParamTexts params = {
      {"objective", "multi:softprob"}, {"num_class", "3"}, {"max_bin", "50"}, {"max_depth", "4"}};
  ExpectSameTrees(TableOf("u8"), params);
  ExpectSameTrees(TableOf("sparse"), params);
}

TEST_P(StockParity, RegressionWithMissingValuesUnderEachParameter) {
  for (const ParamTexts::value_type& param : ParamTexts{{"eta", "0.77"},
                                                        {"lambda", "0"},
                                                        {"lambda", "13.7"},
                                                        {"alpha", "2.3"},
                                                        {"gamma", "40"},
                                                        {"min_child_weight", "60"},
                                                        {"max_delta_step", "0.7"},
                                                        {"max_depth", "9"}}) {
    SCOPED_TRACE(param.first + "=" + param.second);
    ExpectSameTrees(TableOf("f16"), {param, {"max_bin", "64"}});
  }
}

TEST_P(StockParity, TiesAmongTwinColumnsAndCoarseValues) {
  TableSpec spec = ConfigurationNamed("f16").table;
  spec.rows = 200;
  spec.features = {ValueType::kU8, 0, 5, Distribution::kUniform, kIntegerMargin, 0.3};
  spec.labels = {ValueType::kU8, 0, 2, Distribution::kUniform, kIntegerMargin};
  Table table = Generate(spec, 1);
  table.columns[3] = table.columns[0];
  ExpectSameTrees(table, {{"max_bin", "16"}, {"max_depth", "0"}, {"lambda", "0"}, {"eta", "0.5"}});
}

TEST_P(StockParity, CategoriesOneHotAndPartitionedWithMissingValues) {
  Table table = TableOf("categories");
  table.weights.clear();
  // Stock also counts the codes that do not occur, so none may be left out.
  for (size_t column = 0; column < table.categorical_columns; ++column) {
    for (float& code : table.columns[column]) code /= 2;
  }
  for (const ParamTexts::value_type& param : ParamTexts{{"max_cat_to_onehot", "4"},
                                                        {"max_cat_to_onehot", "1"},
                                                        {"max_cat_to_onehot", "500"},
                                                        {"max_cat_threshold", "3"},
                                                        {"alpha", "6"},
                                                        {"grow_policy", "lossguide"}}) {
    SCOPED_TRACE(param.first + "=" + param.second);
    ExpectSameTrees(table, {param, {"max_bin", "255"}, {"max_depth", "4"}});
  }
}

TEST_P(StockParity, Constraints) {
  const ParamTexts::value_type monotone = {"monotone_constraints", "(1,-1,1,0,-1)"};
  const ParamTexts::value_type interaction = {"interaction_constraints", "[[0,2],[1,2,3]]"};
  const ParamTexts::value_type bins = {"max_bin", "64"};
  ExpectSameTrees(TableOf("f16"), {monotone, bins});
  ExpectSameTrees(TableOf("f16"), {interaction, bins});
  ExpectSameTrees(TableOf("f16"),
                  {monotone, interaction, bins, {"max_delta_step", "1.5"}, {"alpha", "2"}});
}

TEST_P(StockParity, LossguideAndLimitsOnLeaves) {
  for (const char* policy : {"lossguide", "depthwise"}) {
    for (const auto& [leaves, depth] : {std::pair{"13", "0"}, {"20", "4"}, {"0", "3"}}) {
      SCOPED_TRACE(Concat(policy, ", ", leaves, " leaves, depth ", depth));
      ExpectSameTrees(TableOf("f16"), {{"grow_policy", policy},
                                       {"max_leaves", leaves},
                                       {"max_depth", depth},
                                       {"gamma", "20"},
                                       {"max_bin", "64"}});
    }
  }
}

}  // namespace
}  // namespace reproboost
