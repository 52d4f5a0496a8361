// Trees whose level loop runs in the back end, under every limit that can end one.
#include <string>
#include <vector>

#include "src/backend/cpu/cpu_backend.h"
#include "src/conformance/problems/random.h"
#include "src/conformance/stages/table_stages.h"
#include "tests/support/backend_test.h"

namespace reproboost {
namespace {

class WholeTrees : public BackendTest {};
INSTANTIATE_TEST_SUITE_P(On, WholeTrees, testing::Values("cuda-emulated", "cuda"), BackendTestName);

TEST_P(WholeTrees, AnyMixOfPoliciesLimitsAndDrawsGivesTheReferenceTree) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> choices = {
      {"grow_policy", {"depthwise", "lossguide", "lossguide"}},
      {"max_depth", {"0", "1", "2", "5", "40"}},
      {"max_leaves", {"0", "1", "2", "3", "7", "8", "30"}},
      {"gamma", {"0", "0", "20"}},
      {"colsample_bylevel", {"1", "0.7"}},
      {"colsample_bynode", {"1", "1", "0.6"}},
      {"monotone_constraints", {"()", "(0,0,-1,1)"}},
      {"interaction_constraints", {"", "", "[[0,2,3],[1,3,4],[]]", "[]"}},
      {"max_bin", {"4", "16"}}};
  for (uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    ParamTexts params;
    for (const auto& [name, texts] : choices)
      params.emplace_back(name, texts[random.Below(texts.size())]);
    TableSpec spec = ConfigurationNamed("no-gaps").table;
    spec.rows = 150;
    spec.columns = 5;
    spec.categorical_columns = 2;
    // Labels of two values make many gains equal.
    if (seed % 3 == 0) spec.labels = ConfigurationNamed("categories").table.labels;
    Problem problem(Generate(spec, seed), params);
    problem.rounds = 1;
    const auto backend = Open(context_, seed % 4 == 0 ? 0 : 1);
    ASSERT_EQ(Train(Trial(problem, *backend, context_)).trees, problem.ReferenceModel().trees)
        << testing::PrintToString(params);
  }
}

TEST_P(WholeTrees, ColumnsBeyondOneWordAreDrawnAndConstrained) {
  TableSpec spec = ConfigurationNamed("f16").table;
  spec.rows = 200;
  spec.columns = 70;
  std::string groups;
  for (int first = 0; first < 40; ++first)
    groups += Concat("[", first, ",", first + 7, ",", first + 30, "],");
  const Problem problem(Generate(spec, 1), {{"max_depth", "3"},
                                            {"max_bin", "8"},
                                            {"colsample_bytree", "0.9"},
                                            {"colsample_bynode", "0.8"},
                                            {"interaction_constraints", "[" + groups + "]"}});
  EXPECT_EQ(Train(Trial(problem, *backend_, context_)).trees, problem.ReferenceModel().trees);
}

TEST_P(WholeTrees, AChangeInTheNumberOfLimbsIsFollowed) {
  // The first tree fits the outlier, and later ones need fewer limbs.
  Table table = ConfigurationNamed("f16").GenerateTable();
  table.columns[0][0] = 99;
  table.labels[0] = 0x1p40F;
  Problem problem(table, {{"max_depth", "2"},
                          {"max_bin", "3000"},
                          {"eta", "1"},
                          {"lambda", "0"},
                          {"base_score", "0"}});
  EXPECT_EQ(Train(Trial(problem, *backend_, context_)).trees, problem.ReferenceModel().trees);
}

// Each row carries a whole limb into one bin, for longer than a block's high words could count.
TEST_P(WholeTrees, TheLargestSumsOfOneBinAreExact) {
  constexpr size_t kRows = 600'000;
  constexpr float kNearlyOne = 1 - 0x1p-24F;
  Table table{{std::vector<float>(kRows)}, std::vector<float>(kRows)};
  const Dataset dataset = MakeDataset(table, context_);
  const auto workspace =
      backend_->Bin(dataset, ComputeCuts(dataset, 2, *cpu::MakeBackend(context_)), 1);
  workspace->SetColumnPolicies(std::vector<ColumnPolicy>(1));
  workspace->SetGradients(0, std::vector(kRows, -kNearlyOne), std::vector(kRows, kNearlyOne));
  workspace->SearchRoot({workspace->StartTree(0, {1, -30, -30}, {}), 0}, {});
  const int64_t sum = int64_t{kRows} * ((1 << 30) - 64);
  EXPECT_EQ(workspace->ReadHistogram(0).front(), (LimbSum{-sum, sum}));
}

}  // namespace
}  // namespace reproboost
