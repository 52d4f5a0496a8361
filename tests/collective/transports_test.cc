#include <gmock/gmock.h>

#include <chrono>
#include <future>
#include <string>
#include <vector>

#include "src/collective/frames.h"
#include "src/collective/rendezvous.h"
#include "src/conformance/problems/thread_workers.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

using namespace std::chrono_literals;
using SharedWorkers = std::shared_ptr<Workers>;

std::vector<std::string> Results(size_t count, const WorkerTask& work) {
  std::vector<std::string> results;
  for (const WorkerOutcome& outcome : RunWorkers(count, work)) results.push_back(outcome.result);
  return results;
}

auto AllHave(const std::string& text) { return testing::Each(testing::HasSubstr(text)); }

// Runs `work` on the same workers, over another transport. Its error is its result.
std::string Over(const Workers& known, std::shared_ptr<Transport> transport,
                 const WorkerTask& work) {
  const auto workers = std::make_shared<Workers>(known.rank(), known.count(), std::move(transport));
  try {
    std::string result = work(workers);
    workers->Finish(std::nullopt);
    return result;
  } catch (const Error& error) {
    workers->Finish(error.what());
    return error.what();
  }
}

std::string OverLinks(Workers& known, const Patience& patience, const WorkerTask& work) {
  std::shared_ptr<Mail> mail;
  try {
    mail = OpenLinks(known, "", patience, Context(1));
  } catch (const Error& error) {
    return error.what();
  }
  return mail ? Over(known, Butterfly(known.rank(), known.count(), mail), work) : "not connected";
}

class Transports : public testing::TestWithParam<std::string> {
 protected:
  static std::vector<std::string> Run(size_t count, const WorkerTask& work) {
    return Results(count, [&](const SharedWorkers& known) {
      if (GetParam() == "memory") return work(known);
      if (GetParam() == "links") return OverLinks(*known, {}, work);
      const auto allreduce = [&](std::span<int64_t> words, Reduction reduction) {
        reduction == Reduction::kMax ? known->MaxEach(words) : known->SumEach(words);
      };
      return Over(*known, InFrames(count, allreduce), work);
    });
  }
};
INSTANTIATE_TEST_SUITE_P(, Transports, testing::Values("memory", "links", "frames"),
                         [](const auto& info) { return info.param; });

TEST_P(Transports, SumAndMaximumAreRightForAnyNumberOfWorkersAndWords) {
  for (const int64_t count : {2, 3, 4, 5, 7, 8, 13}) {
    const auto work = [&](const SharedWorkers& workers) -> std::string {
      const auto rank = static_cast<int64_t>(workers->rank());
      for (const int64_t size : {0, 1, 561, 70'001, count == 5 ? 1'200'003 : 2}) {
        std::vector<int64_t> sums;
        for (int64_t i = 0; i < size; ++i) sums.push_back(i * (rank + 1) - 1000);
        std::vector<int64_t> largest = sums;
        workers->SumEach(std::span(sums));
        workers->MaxEach(largest);
        for (int64_t i = 0; i < size; ++i) {
          if (sums[i] != i * count * (count + 1) / 2 - 1000 * count) return Concat("sum ", i);
          if (largest[i] != i * count - 1000) return Concat("maximum ", i);
        }
      }
      return "right";
    };
    EXPECT_THAT(Run(count, work), testing::Each("right")) << count;
  }
}

TEST_P(Transports, AnyOneWorkerThatFailsOrStraysIsNoticedByAll) {
  constexpr size_t kCount = 6;
  for (size_t odd_one = 0; odd_one < kCount; ++odd_one) {
    const auto sum = [&](size_t odd_size) {
      return Run(kCount, [&](const SharedWorkers& workers) {
        std::vector<int64_t> words(workers->rank() == odd_one ? odd_size : 100'000, 1);
        if (words.empty()) Reject("no words");
        workers->SumEach(std::span(words));
        return std::string("summed");
      });
    };
    EXPECT_THAT(sum(0), AllHave("no words"));
    EXPECT_THAT(sum(3), AllHave("out of step"));
  }
}

TEST(Butterfly, AWorkerSendsLessThanTwiceTheList) {
  constexpr size_t kWords = 500'000;
  const auto outcomes = RunWorkers(16, [](const SharedWorkers& workers) {
    // They fill their words, so packing saves nothing.
    std::vector<uint64_t> words(kWords);
    for (size_t i = 0; i < kWords; ++i) words[i] = Scrambled(i + kWords * workers->rank());
    workers->SumEach(std::span(words));
    return "";
  });
  for (const WorkerOutcome& outcome : outcomes) EXPECT_LT(outcome.bytes, 2 * kWords * 8);
}

std::string AddOnes(const SharedWorkers& workers) { return Concat(workers->Sum(int64_t{1})); }

TEST(Links, AWorkerThatLeavesFailsEvenThoseThatAreNotItsNeighbours) {
  // Now and then, the news reaches a worker that is still opening its links.
  for (int run = 0; run < 200; ++run) {
    const auto results = Results(8, [](const SharedWorkers& known) {
      if (known->rank() != 5) return OverLinks(*known, {}, AddOnes);
      OpenLinks(*known, "127.0.0.1", {}, Context(1));
      return std::string("lost contact with worker 5: it has left");
    });
    ASSERT_THAT(results, AllHave("lost contact with worker 5: it has left"));
  }
}

// Worker 1 lives, but takes no part until worker 0 has given up.
std::vector<std::string> AfterWaitingInVain(std::chrono::seconds timeout, bool is_interrupted) {
  std::promise<void> given_up;
  return Results(2, [&](const SharedWorkers& known) {
    const size_t rank = known->rank();
    bool should_stop = false;
    const auto mail = OpenLinks(*known, "", {timeout, [&] { return should_stop; }}, Context(1));
    should_stop = is_interrupted && rank == 0;
    if (rank == 1) given_up.get_future().wait();
    std::string result = Over(*known, Butterfly(rank, 2, mail), AddOnes);
    if (rank == 0) given_up.set_value();
    return result;
  });
}

TEST(Links, AWaitEndsAtTheTimeoutOrWhenTheCallerSaysSo) {
  EXPECT_THAT(AfterWaitingInVain(4s, false), AllHave("worker 0 has waited 4 s"));
  EXPECT_THAT(AfterWaitingInVain(60s, true),
              testing::ElementsAre("interrupted", "worker 0 was interrupted"));
}

TEST(Links, AnInterfaceThatOneWorkerLacksIsAWarningOnAll) {
  const auto results = Results(3, [](const SharedWorkers& known) {
    std::string said;
    const Context context(1, {nullptr, [&](const std::string& text) { said = text; }});
    // No socket may be aimed at this without leave to broadcast, so it has no route.
    const char* toward = known->rank() == 1 ? "127.255.255.255" : "127.0.0.1";
    return OpenLinks(*known, toward, {}, context) ? "connected" : said;
  });
  EXPECT_THAT(results, AllHave("worker 1 cannot listen"));
}

}  // namespace
}  // namespace reproboost
