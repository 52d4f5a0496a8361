#include "src/runtime/crew.h"

#include <gmock/gmock.h>

#include <latch>
#include <thread>
#include <vector>

namespace reproboost {
namespace {

TEST(Crew, TheLeaderDoesNotWaitForAThreadThatNeverComes) {
  Crew crew(/*spins=*/true);
  std::vector<size_t> threads;
  crew.Share([&](size_t thread) { threads.push_back(thread); });
  crew.Dismiss();
  crew.Serve(1);
  EXPECT_THAT(threads, testing::ElementsAre(0));
}

TEST(Crew, EveryHelperIsWokenForEveryJobAndWaitedFor) {
  constexpr size_t kThreads = 4;
  for (const bool spins : {false, true}) {
    Crew crew(spins);
    std::vector<std::thread> helpers;
    for (size_t thread = 1; thread < kThreads; ++thread)
      helpers.emplace_back([&crew, thread] { crew.Serve(thread); });
    std::vector<int> done(kThreads);
    for (int job = 1; job <= 500; ++job) {
      std::latch all_in(kThreads);
      crew.Share([&](size_t thread) {
        all_in.arrive_and_wait();
        ++done[thread];
      });
      EXPECT_THAT(done, testing::Each(job));
    }
    crew.Dismiss();
    for (std::thread& helper : helpers) helper.join();
  }
}

}  // namespace
}  // namespace reproboost
