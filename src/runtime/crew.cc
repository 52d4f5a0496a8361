#include "src/runtime/crew.h"

#include <chrono>

namespace reproboost {

void Crew::Bell::Ring() {
  if (sleepers == 0) return;
  const std::scoped_lock lock(mutex);
  rung.notify_all();
}

template <typename Condition>
void Crew::Await(Bell& bell, Condition holds) const {
  // Longer than most gaps between loops, and far shorter than a turn on a shared core.
  constexpr std::chrono::microseconds kLongestSpin(200);
  if (holds()) return;
  const auto end = std::chrono::steady_clock::now() + kLongestSpin;
  while (spins_ && std::chrono::steady_clock::now() < end) {
    if (holds()) return;
  }
  std::unique_lock lock(bell.mutex);
  ++bell.sleepers;
  bell.rung.wait(lock, holds);
  --bell.sleepers;
}

void Crew::Share(const Job& job) {
  job_ = &job;
  open_job_ = ++jobs_;
  for_helpers_.Ring();
  job(0);
  open_job_ = kNoJob;
  Await(for_leader_, [&] { return helping_ == 0; });
}

void Crew::Dismiss() {
  open_job_ = kDismissed;
  for_helpers_.Ring();
}

void Crew::Serve(size_t thread) {
  for (uint64_t seen = kNoJob;;) {
    const uint64_t last = seen;
    Await(for_helpers_, [&] {
      seen = open_job_;
      return seen != kNoJob && seen != last;
    });
    if (seen == kDismissed) return;
    // Either the leader sees this count, or this thread sees that the job has closed.
    ++helping_;
    if (open_job_ == seen) (*job_)(thread);
    if (--helping_ == 0) for_leader_.Ring();
  }
}

}  // namespace reproboost
