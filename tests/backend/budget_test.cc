// What costs time on a GPU, however fast its kernels are, counted under the emulator.
#include <gtest/gtest.h>

#include "src/boost/evaluator.h"
#include "src/conformance/emulator/cards.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/emulator/usage.h"
#include "src/conformance/problems/configurations.h"

namespace reproboost {
namespace {

struct Counted {
  emulator::Usage preparation;
  emulator::Usage round;  // The second, with its scores.
  Tree tree;
};

Counted CountOn(const Table& table, ParamTexts texts, const LaunchGeometry& geometry = {}) {
  const Context context(1);
  const Dataset dataset = MakeDataset(table, context);
  const auto backend = emulated_gpu::MakeBackend(context, emulator::kSmallCard, geometry);
  texts.emplace_back("eta", "1e-9");
  const Params params = ParseParams(texts);
  emulator::usage = {};
  Trainer trainer(params, dataset, *backend, context);
  Evaluator evaluator(trainer, dataset);
  Counted counted{emulator::usage, {}, {}};
  for (int round = 0; round < 2; ++round) {
    emulator::usage = {};
    trainer.BoostRound();
    if (std::holds_alternative<Curve>(params.metrics.front().measure)) evaluator.Scores();
  }
  counted.round = emulator::usage;
  counted.tree = trainer.model().trees.back();
  return counted;
}

Table TableOf(const char* configuration, size_t rows, size_t columns = 0) {
  TableSpec spec = ConfigurationNamed(configuration).table;
  spec.rows = rows;
  if (columns != 0) spec.columns = columns;
  return Generate(spec, 1);
}

void ExpectOneWaitAndOneUpload(const emulator::Usage& round) {
  EXPECT_EQ(round.waits, 1);
  EXPECT_EQ(round.uploads, 1);
  EXPECT_EQ(round.pageable_uploads, 0);
  EXPECT_EQ(round.allocations, 0);
  EXPECT_EQ(round.attribute_changes, 0);
}

TEST(GpuBudget, ADepthwiseTreeTakesOneWaitAndOneUpload) {
  for (const size_t depth : {1, 6, 10}) {
    SCOPED_TRACE(depth);
    const Counted counted =
        CountOn(TableOf("f32", 6000, 16), {{"max_depth", Concat(depth)}, {"max_bin", "64"}});
    EXPECT_GT(counted.tree.nodes.size(), depth * depth);
    ExpectOneWaitAndOneUpload(counted.round);
    EXPECT_LE(counted.round.launches, 4 + 6 * depth);
  }
}

TEST(GpuBudget, SoDoesOneWithSamplingConstraintsAndCategories) {
  const Counted counted =
      CountOn(TableOf("categories", 3000), {{"subsample", "0.8"},
                                            {"colsample_bytree", "0.9"},
                                            {"colsample_bylevel", "0.9"},
                                            {"colsample_bynode", "0.7"},
                                            {"monotone_constraints", "(0,0,0,0,1)"},
                                            {"interaction_constraints", "[[0,1,2,4],[1,2,3,4]]"}});
  EXPECT_GT(counted.tree.right_categories.size(), 5);
  ExpectOneWaitAndOneUpload(counted.round);
}

TEST(GpuBudget, MoreSharedMemoryIsAskedForOnce) {
  ExpectOneWaitAndOneUpload(CountOn(TableOf("f32", 2000, 20), {{"max_depth", "2"}}).round);
}

TEST(GpuBudget, ATreeOf255LeavesTakesAtMostTwentyWaits) {
  ParamTexts params = {
      {"grow_policy", "lossguide"}, {"max_leaves", "255"}, {"max_depth", "0"}, {"max_bin", "32"}};
  const Table table = TableOf("f32", 4000, 4);
  const Counted ahead = CountOn(table, params);
  EXPECT_EQ(ahead.tree.nodes.size(), 509);
  EXPECT_LE(ahead.round.waits, 4);
  EXPECT_EQ(ahead.round.uploads, 1);
  // The worst case: a draw for each node needs its id, so leaves split one at a time.
  params.emplace_back("colsample_bynode", "0.8");
  const Counted serial = CountOn(table, params, {.block_threads = 32, .histogram_threads = 32});
  EXPECT_EQ(serial.tree.nodes.size(), 509);
  EXPECT_LE(serial.round.waits, 20);
}

TEST(GpuBudget, NothingThatCrossesInARoundGrowsWithTheRows) {
  const ParamTexts params = {{"max_depth", "3"},
                             {"objective", "binary:logistic"},
                             {"subsample", "0.5"},
                             {"eval_metric", "auc"},
                             {"eval_metric", "aucpr"}};
  const emulator::Usage few = CountOn(TableOf("f32", 3000, 4), params).round;
  const emulator::Usage many = CountOn(TableOf("f32", 30'000, 4), params).round;
  EXPECT_EQ(many.bytes_down, few.bytes_down);
  EXPECT_LE(many.bytes_down, 3000);
  EXPECT_LE(many.bytes_up, 400);
}

TEST(GpuBudget, TheTableGoesUpOnceAndThroughPinnedMemory) {
  constexpr size_t kRows = 20'000;
  constexpr size_t kColumns = 8;
  const emulator::Usage used =
      CountOn(TableOf("f32", kRows, kColumns), {{"max_depth", "1"}, {"max_bin", "16"}}).preparation;
  const size_t values_and_labels = kRows * (kColumns + 1) * sizeof(float);
  EXPECT_GE(used.bytes_up, values_and_labels);
  EXPECT_LE(used.bytes_up, values_and_labels + 10'000);
  EXPECT_EQ(used.pageable_uploads, 0);
}

}  // namespace
}  // namespace reproboost
