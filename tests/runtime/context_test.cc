#include "src/runtime/context.h"

#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <vector>

#include "src/runtime/error.h"
#include "tests/support/matchers.h"

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define RB_FINDS_RACES
#endif
#endif

namespace reproboost {
namespace {

TEST(ParallelFor, RunsEachTaskOnceWithAThreadOfItsOwn) {
  const Context context(4);
  std::vector<int> runs(10'000);
  std::vector<size_t> by_thread(context.threads());
  context.ParallelFor(runs.size(), [&](size_t task, size_t thread) {
    ++runs[task];
    ++by_thread.at(thread);
  });
  EXPECT_THAT(runs, testing::Each(1));
  EXPECT_EQ(std::reduce(by_thread.begin(), by_thread.end()), runs.size());
}

TEST(ParallelFor, ReportsTheLowestFailureThoughItComesLast) {
  std::atomic<bool> has_failed = false;
  const auto body = [&](size_t task, size_t /*thread*/) {
    if (task == 0) has_failed.wait(false);
    has_failed = true;
    has_failed.notify_all();
    Reject("task ", task);
  };
  EXPECT_THAT([&] { Context(2).ParallelFor(2, body); }, FailsWith("task 0"));
}

#ifdef RB_FINDS_RACES
// Each of the two tasks waits for the other to start, in a way that orders nothing.
void Race() {
  std::atomic<int> started = 0;
  int shared = 0;
  Context(2).ParallelFor(2, [&](size_t /*task*/, size_t /*thread*/) {
    started.fetch_add(1, std::memory_order_relaxed);
    while (started.load(std::memory_order_relaxed) < 2) continue;
    for (int i = 0; i < 1000; ++i) *static_cast<volatile int*>(&shared) = i;
  });
}

TEST(ThreadSanitizerDeathTest, SeesARaceBetweenTasks) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(Race(), "data race");
}
#endif

}  // namespace
}  // namespace reproboost
