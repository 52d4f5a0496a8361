// The CPU has several ways to one result, and chooses by the sizes of tables and nodes. Each table
// here is shaped to take one of them, on every SIMD target.
#include <gmock/gmock.h>

#include <cfloat>

#include "src/backend/cpu/cpu_backend.h"
#include "src/conformance/stages/stage.h"

namespace reproboost {
namespace {

TableSpec SpecOf(const char* configuration, size_t rows, size_t columns) {
  TableSpec spec = ConfigurationNamed(configuration).table;
  spec.rows = rows;
  spec.columns = columns;
  return spec;
}

void ExpectReference(const char* stage_name, Table table, const ParamTexts& params,
                     std::initializer_list<int> thread_counts = {1, 3}) {
  Problem problem(std::move(table), params);
  problem.rounds = 2;
  const Stage& stage = StageNamed(stage_name);
  const Outcome expected = stage.expected(problem);
  for (const cpu::SimdTarget target : cpu::kSimdTargets) {
    if (!cpu::IsSupported(target)) continue;
    for (const int threads : thread_counts) {
      const Context context(threads);
      const auto backend = cpu::MakeBackend(context, target);
      EXPECT_EQ(stage.actual(Trial(problem, *backend, context)).FirstDifferenceFrom(expected),
                std::nullopt)
          << cpu::NameOf(target) << ", " << threads << " threads";
    }
  }
}

void ExpectReferenceModel(const TableSpec& spec, const ParamTexts& params) {
  ExpectReference("model", Generate(spec, 1), params);
}

TEST(CpuPaths, NarrowColumnsAreAddedInPairs) {
  for (const size_t columns : {1, 16, 19, 67}) {
    SCOPED_TRACE(columns);
    TableSpec spec = SpecOf("f16", 1500, columns);
    spec.features = {ValueType::kU8, 0, 14, Distribution::kUniform, kIntegerMargin, 0.1};
    ExpectReference("histogram", Generate(spec, 1), {});
  }
}

TEST(CpuPaths, SmallNodesHaveCompactHistograms) {
  const ParamTexts deep = {{"max_depth", "9"}, {"min_child_weight", "0"}, {"base_score", "0"}};
  for (const char* name : {"f16", "wide-weights"}) {
    SCOPED_TRACE(name);
    ExpectReferenceModel(SpecOf(name, 500, 3), deep);
  }
  // No split may lie above the bin of FLT_MAX, but one may above a node's highest other bin.
  Table table = Generate(SpecOf("f16", 500, 2), 1);
  for (size_t row = 0; row < table.rows(); row += 9) table.columns[0][row] = FLT_MAX;
  ExpectReference("model", table, deep);
}

TEST(CpuPaths, SumsOfSmallNodesAreLetGoInALargeTree) {
  TableSpec spec = SpecOf("f16", 3000, 100);
  ExpectReferenceModel(spec, {{"max_depth", "5"}});
  spec.categorical_columns = 4;
  ExpectReferenceModel(spec, {{"max_depth", "5"}});
}

TEST(CpuPaths, ASparseTableHasSeveralPanels) {
  TableSpec spec = SpecOf("f16", 1200, 500);
  spec.features.absent = 0.8;
  const Table table = Generate(spec, 1);
  ExpectReference("bins", table, {});
  ExpectReference("model", table, {{"max_depth", "3"}, {"subsample", "0.8"}, {"rate_drop", "1"}});
}

TEST(CpuPaths, ColumnsOutsideTheSampleAreLeftOut) {
  for (const char* max_bin : {"32", "300"}) {
    for (const char* share : {"0.1", "0.7"}) {
      SCOPED_TRACE(Concat(max_bin, " bins, ", share));
      ExpectReferenceModel(SpecOf("f16", 600, 75),
                           {{"max_depth", "2"}, {"max_bin", max_bin}, {"colsample_bytree", share}});
    }
  }
}

TEST(CpuPaths, APanelHasMoreSlotsThanSixteenBitsReach) {
  const Table table = Generate(SpecOf("f32", 2000, 20), 1);
  ExpectReference("histogram", table, {{"max_bin", "2000"}});
  ExpectReference("histogram", Generate(SpecOf("f32", 70'000, 1), 1), {{"max_bin", "70000"}}, {2});
}

TEST(CpuPaths, RowsFillSeveralOfTheLargestBlocks) {
  const Table table = Generate(SpecOf("f16", 2 * 65'536, 2), 1);
  ExpectReference("partition", table, {{"max_bin", "8"}}, {1, 5});
}

TEST(CpuPaths, NodesDeepInATreeAreInFewOfTheBlocks) {
  Table table = Generate(SpecOf("f16", 40'000, 1), 1);
  for (size_t row = 0; row < table.rows(); ++row)
    table.columns[0][row] = table.labels[row] = static_cast<float>(row);
  ExpectReference("model", table, {{"max_depth", "7"}}, {10});
}

TEST(CpuPaths, ThreadsSortOneColumnTogether) {
  for (const char* name : {"point-mass", "wide-weights"}) {
    SCOPED_TRACE(name);
    ExpectReference("cuts", Generate(SpecOf(name, 40'000, 2), 1), {}, {8});
  }
}

TEST(CpuPaths, LeavesAreSplitAheadOfTheirTurn) {
  TableSpec spec = SpecOf("f16", 2500, 5);
  spec.categorical_columns = 2;
  for (ParamTexts params : std::initializer_list<ParamTexts>{
           {{"max_leaves", "60"}, {"max_depth", "0"}, {"monotone_constraints", "(0,0,1,-1)"}},
           {{"max_leaves", "40"},
            {"max_depth", "7"},
            {"colsample_bylevel", "0.7"},
            {"cat_l2", "3"}},
           {{"max_leaves", "0"}, {"max_depth", "5"}}}) {
    params.insert(params.end(), {{"grow_policy", "lossguide"}, {"max_bin", "32"}});
    ExpectReferenceModel(spec, params);
  }
}

TEST(CpuPaths, OutputsGrowSideBySide) {
  TableSpec spec = SpecOf("u8", 800, 4);
  spec.labels.high = 4;
  ExpectReference("model", Generate(spec, 1),
                  {{"objective", "multi:softprob"},
                   {"num_class", "5"},
                   {"max_depth", "3"},
                   {"subsample", "0.7"},
                   {"num_parallel_tree", "2"}},
                  {2, 5, 8});
}

}  // namespace
}  // namespace reproboost
