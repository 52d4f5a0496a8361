#include "src/runtime/context.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "src/runtime/error.h"
#include "src/runtime/parallel_sort.h"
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

TEST(WithCrew, RunsManyLoopsAndPassesOnAFailure) {
  const Context context(4);
  std::vector<int> runs(100);
  const auto work = [&] {
    for (int loop = 0; loop < 1000; ++loop) {
      context.ParallelFor(runs.size(), [&](size_t task, size_t /*thread*/) { ++runs[task]; });
    }
    context.ParallelFor(runs.size(), [](size_t task, size_t /*thread*/) { Reject("task ", task); });
  };
  for (const int expected : {1000, 2000}) {
    EXPECT_THAT([&] { context.WithCrew(work); }, FailsWith("task 0"));
    EXPECT_THAT(runs, testing::Each(expected));
  }
}

TEST(ParallelSort, GivesWhatOneThreadDoes) {
  for (const uint32_t distinct : {1, 3, 1'000'003}) {
    std::vector<uint32_t> items(50'001);
    for (uint32_t i = 0; i < items.size(); ++i) items[i] = i * 2654435761U % distinct;
    std::vector<uint32_t> expected = items;
    std::ranges::sort(expected);
    ParallelSort(
        std::span(items), std::identity(),
        [](std::span<uint32_t> some) { std::ranges::sort(some); }, Context(5));
    EXPECT_EQ(items, expected);
  }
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
