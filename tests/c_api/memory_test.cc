// Counts this program's allocations, and makes them fail.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "src/conformance/implementations/c_api_client.h"
#include "src/conformance/problems/configurations.h"

namespace {

std::atomic<int64_t> live_blocks = 0;
std::atomic<int64_t> allocations_to_failure = -1;

}  // namespace

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++live_blocks;
  return std::malloc(bytes);
}

void* operator new(size_t bytes) {
  if (allocations_to_failure-- == 0) throw std::bad_alloc();
  return operator new(bytes, std::nothrow);
}

// Not inlined, or the compiler takes these for a mismatch of new and free.
[[gnu::noinline]] void operator delete(void* block) noexcept {
  live_blocks -= block == nullptr ? 0 : 1;
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, size_t /*bytes*/) noexcept {
  operator delete(block);
}

namespace reproboost {
namespace {

Table SmallTable() {
  TableSpec spec = ConfigurationNamed("categories").table;
  spec.rows = 40;
  return Generate(spec, 1);
}

// Fails each allocation of the call in turn, and returns how many there are.
template <typename Call>
int64_t FailEachAllocation(Call call) {
  for (int64_t count = 0;; ++count) {
    const int64_t live = live_blocks;
    allocations_to_failure = count;
    const RbStatus status = call();
    if (allocations_to_failure.exchange(-1) >= 0) return status == RB_OK ? count : -1;
    EXPECT_EQ(status, RB_OUT_OF_MEMORY) << "allocation " << count << ": " << RbLastError();
    EXPECT_EQ(live_blocks, live) << "allocation " << count;
  }
}

TEST(HostMemory, RunningOutAtAnyAllocationIsAnErrorThatLeavesNothingBehind) {
  const Table table = SmallTable();
  const ParamTexts texts = {{"subsample", "0.8"}, {"max_depth", "2"}, {"nthread", "1"}};
  const std::string expected = DigestAfter(1, TrainerOf(table, texts));
  std::vector<RbParam> params;
  for (const auto& [name, text] : texts) params.push_back({name.c_str(), text.c_str()});

  const auto train = [&] {
    // A new one each time, as it keeps the bins.
    const int64_t pending = allocations_to_failure.exchange(-1);
    const DatasetHandle dataset = DatasetOf(table);
    allocations_to_failure = pending;
    RbTrainer* trainer = nullptr;
    RbStatus status =
        RbTrainerCreate(dataset.get(), params.data(), params.size(), nullptr, nullptr, &trainer);
    if (status == RB_OK) status = RbTrainerBoostRound(trainer);
    RbTrainerFree(trainer);
    return status;
  };
  EXPECT_GT(FailEachAllocation(train), 100);
  EXPECT_EQ(DigestAfter(1, TrainerOf(table, texts)), expected);
}

TEST(HostMemory, RunningOutWhileAModelIsReadIsAnError) {
  const TrainerHandle trainer = TrainerOf(SmallTable(), {{"max_depth", "2"}});
  const std::string expected = DigestAfter(1, trainer);
  const char* model = nullptr;
  size_t size = 0;
  ASSERT_EQ(RbTrainerSaveModel(trainer.get(), &model, &size), RB_OK);
  std::array<char, RB_DIGEST_SIZE> digest{};
  EXPECT_GT(FailEachAllocation([&] { return RbModelDigest(model, size, digest.data()); }), 100);
  EXPECT_EQ(digest.data(), expected);
}

TEST(HostMemory, AThousandTrainingsLeaveNothingBehind) {
  const Table table = SmallTable();
  const auto train = [&] {
    DigestAfter(2, TrainerOf(table, {{"subsample", "0.8"}, {"nthread", "1"}}));
  };
  train();
  const int64_t live = live_blocks;
  for (int run = 0; run < 1000; ++run) train();
  EXPECT_EQ(live_blocks, live);
}

}  // namespace
}  // namespace reproboost
