#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

#include "src/runtime/range.h"

namespace reproboost {

// The caller's side of a long call. Both are optional, and run only on the calling thread.
struct Hooks {
  std::function<bool()> should_stop;
  std::function<void(const std::string&)> warn;
};

// Threads, interruption and warnings: everything about a run that cannot change its result.
class Context {
 public:
  // With threads <= 0, OpenMP's default applies.
  explicit Context(int threads = 0, Hooks hooks = {});

  size_t threads() const { return threads_; }

  // Runs body(task, thread) for each task, in any order; thread < threads() names scratch space.
  // If tasks throw, the lowest one's exception is rethrown, so errors are reproducible too.
  void ParallelFor(size_t tasks, const std::function<void(size_t, size_t)>& body) const;
  void ParallelForChunks(Range range, size_t chunk_size,
                         const std::function<void(Range, size_t)>& body) const;

  // Throws kInterrupted if the caller wants to stop. Cheap enough for any loop over chunks.
  void Poll() const;
  void Warn(const std::string& message) const;
  // If not, a warning is not worth looking for.
  bool has_listener() const { return static_cast<bool>(hooks_.warn); }

 private:
  size_t threads_;
  Hooks hooks_;
  mutable std::chrono::steady_clock::time_point next_poll_;
  mutable bool has_started_team_ = false;
};

}  // namespace reproboost
