// Threads that stand by to help one of them with a series of short loops.
//
// An OpenMP loop ends at a barrier, where all wait for any thread that another program has pushed
// off its core. Here the leader waits only for those that have joined in.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>

namespace reproboost {

class Crew {
 public:
  // Is given a thread's number, and returns when no task is left to take. It must not throw.
  using Job = std::function<void(size_t)>;

  // Without `spins`, a thread that has to wait sleeps at once.
  explicit Crew(bool spins) : spins_(spins) {}

  // For the leader, which is thread 0.
  void Share(const Job& job);
  void Dismiss();
  // For each of the others. It returns once they are dismissed.
  void Serve(size_t thread);

 private:
  // Where threads sleep until a condition holds.
  struct Bell {
    void Ring();

    std::atomic<size_t> sleepers = 0;
    std::mutex mutex;
    std::condition_variable rung;
  };

  template <typename Condition>
  void Await(Bell& bell, Condition holds) const;

  static constexpr uint64_t kNoJob = 0;
  static constexpr uint64_t kDismissed = ~uint64_t{0};

  alignas(64) std::atomic<uint64_t> open_job_ = kNoJob;  // Jobs are numbered from 1.
  const Job* job_ = nullptr;
  uint64_t jobs_ = 0;
  bool spins_;
  alignas(64) std::atomic<size_t> helping_ = 0;
  alignas(64) Bell for_helpers_;
  Bell for_leader_;
};

}  // namespace reproboost
