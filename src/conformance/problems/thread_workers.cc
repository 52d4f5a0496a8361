#include "src/conformance/problems/thread_workers.h"

#include <algorithm>
#include <barrier>
#include <cstdint>
#include <stdexcept>
#include <thread>

namespace reproboost {
namespace {

class Meeting {
 public:
  explicit Meeting(size_t count) : offers_(count), barrier_(static_cast<ptrdiff_t>(count)) {}

  void Allreduce(size_t rank, std::span<int64_t> words, Reduction reduction) {
    offers_[rank].assign(words.begin(), words.end());
    barrier_.arrive_and_wait();
    for (size_t other = 0; other < offers_.size(); ++other) {
      // A real collective would mix up its bytes, or hang.
      if (offers_[other].size() != words.size()) std::terminate();
      for (size_t i = 0; other != rank && i < words.size(); ++i) {
        words[i] = reduction == Reduction::kMax
                       ? std::max(words[i], offers_[other][i])
                       : static_cast<int64_t>(static_cast<uint64_t>(words[i]) + offers_[other][i]);
      }
    }
    barrier_.arrive_and_wait();
  }

 private:
  std::vector<std::vector<int64_t>> offers_;
  std::barrier<> barrier_;
};

}  // namespace

std::vector<WorkerOutcome> RunWorkers(
    size_t count, const std::function<std::string(const std::shared_ptr<Workers>&)>& work) {
  Meeting meeting(count);
  std::vector<WorkerOutcome> outcomes(count);
  const auto run = [&](size_t rank) {
    const auto workers =
        std::make_shared<Workers>(rank, count, [&](std::span<int64_t> words, Reduction reduction) {
          outcomes[rank].bytes += words.size_bytes();
          meeting.Allreduce(rank, words, reduction);
        });
    try {
      outcomes[rank].result = work(workers);
      workers->Finish(std::nullopt);
    } catch (const std::exception& error) {
      outcomes[rank].result = error.what();
      workers->Finish(error.what());
    }
  };
  std::vector<std::thread> threads;
  for (size_t rank = 0; rank < count; ++rank) threads.emplace_back(run, rank);
  for (std::thread& thread : threads) thread.join();
  return outcomes;
}

}  // namespace reproboost
