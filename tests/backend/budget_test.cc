// What costs time on a GPU, however fast its kernels are, counted under the emulator.
#include <gtest/gtest.h>

#include "src/boost/trainer.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/emulator/usage.h"
#include "src/conformance/problems/configurations.h"

namespace reproboost {
namespace {

// Of a full tree, after the first.
emulator::Usage UsageOfRound(size_t rows, size_t depth) {
  TableSpec spec = ConfigurationNamed("f32").table;
  spec.rows = rows;
  const Context context(1);
  const Dataset dataset = MakeDataset(Generate(spec, 1), context);
  const auto backend = emulated_gpu::MakeBackend(context, 0, {});
  const Params params = ParseParams({{"max_depth", std::to_string(depth)}, {"eta", "1e-9"}});
  Trainer trainer(params, dataset, *backend, context);
  trainer.BoostRound();
  emulator::usage = {};
  trainer.BoostRound();
  EXPECT_GT(trainer.model().trees.back().nodes.size(), size_t{1} << depth);
  return emulator::usage;
}

TEST(GpuBudget, LaunchesAndWaitsGoByLevelsAndNotByNodes) {
  for (const size_t depth : {2, 6}) {
    const emulator::Usage used = UsageOfRound(8000, depth);
    EXPECT_LE(used.launches, 4 + 7 * depth);
    EXPECT_LE(used.waits, 2 + 2 * depth);
    EXPECT_EQ(used.allocations, 0);
  }
}

TEST(GpuBudget, OnlySplitsComeBackAndUnderAByteARowGoesUp) {
  constexpr size_t kRows = 100'000;
  const emulator::Usage few = UsageOfRound(kRows / 10, 4);
  const emulator::Usage many = UsageOfRound(kRows, 4);
  EXPECT_EQ(many.bytes_down, few.bytes_down);
  EXPECT_LE(many.bytes_down, 6000);
  EXPECT_LE(many.bytes_up, kRows / 5);
}

}  // namespace
}  // namespace reproboost
