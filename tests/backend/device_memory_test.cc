#include <gtest/gtest.h>

#include "src/boost/evaluator.h"
#include "src/conformance/emulator/emulated_backend.h"
#include "src/conformance/emulator/usage.h"
#include "src/conformance/problems/configurations.h"
#include "src/model/digest.h"

namespace reproboost {
namespace {

std::string DigestWithAllocations(size_t limit, const Dataset& dataset, Backend& backend) {
  emulator::usage = {};
  emulator::allocation_limit = limit;
  const Context context(1);
  Trainer trainer(ParseParams({{"max_depth", "2"}, {"subsample", "0.9"}}), dataset, backend,
                  context);
  trainer.BoostRound();
  Evaluator(trainer, dataset).Scores();
  return Digest(trainer.model());
}

TEST(DeviceMemory, RunningOutAtAnyAllocationIsAnErrorThatLeavesNothingBehind) {
  constexpr size_t kPlenty = ~size_t{0};
  const Context context(1);
  const auto backend = emulated_gpu::MakeBackend(context, 0, {});
  for (const char* name : {"categories", "sparse"}) {
    TableSpec spec = ConfigurationNamed(name).table;
    spec.rows = 60;
    const Dataset dataset = MakeDataset(Generate(spec, 1), context);
    const size_t live = emulator::LiveAllocations();
    const std::string expected = DigestWithAllocations(kPlenty, dataset, *backend);
    const size_t needed = emulator::usage.allocations;
    ASSERT_GT(needed, 20);
    for (size_t limit = 0; limit < needed; ++limit) {
      try {
        DigestWithAllocations(limit, dataset, *backend);
        ADD_FAILURE() << "it trained with " << limit << " allocations";
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::kOutOfMemory) << error.what();
      }
      EXPECT_EQ(emulator::LiveAllocations(), live) << limit;
    }
    EXPECT_EQ(DigestWithAllocations(kPlenty, dataset, *backend), expected);
  }
}

}  // namespace
}  // namespace reproboost
