#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

#include "src/runtime/range.h"

namespace reproboost {

class Crew;

// Is given a task's number, and that of the thread which runs it.
using LoopBody = std::function<void(size_t, size_t)>;

// The caller's side of a long call. All are optional, and run only on the calling thread.
struct Hooks {
  std::function<bool()> should_stop;
  std::function<void(const std::string&)> warn;
  // Runs each parallel loop in place of the threads, so that a benchmark can time its tasks.
  std::function<void(size_t tasks, const LoopBody&)> run_loop = {};
};

// Threads, interruption and warnings: everything about a run that cannot change its result.
class Context {
 public:
  // With threads <= 0, OpenMP's default applies, within the container's CPU quota.
  explicit Context(int threads = 0, Hooks hooks = {});

  size_t threads() const { return threads_; }

  // Runs body(task, thread) for each task, in any order; thread < threads() names scratch space.
  // If tasks throw, the lowest one's exception is rethrown, so errors are reproducible too. A task
  // must not start a loop of several tasks on the same context.
  void ParallelFor(size_t tasks, const LoopBody& body) const;
  void ParallelForChunks(Range range, size_t chunk_size,
                         const std::function<void(Range, size_t)>& body) const;
  // Runs work on the calling thread, with the others standing by for its many short loops.
  void WithCrew(const std::function<void()>& work) const;

  // Throws kInterrupted if the caller wants to stop. Cheap enough for any loop over chunks.
  void Poll() const;
  void Warn(const std::string& message) const;
  // If not, a warning is not worth looking for.
  bool has_listener() const { return static_cast<bool>(hooks_.warn); }

 private:
  void RunOnTeam(const std::function<void(size_t)>& work) const;

  size_t threads_;
  Hooks hooks_;
  mutable std::chrono::steady_clock::time_point next_poll_;
  mutable bool has_started_team_ = false;
  mutable Crew* crew_ = nullptr;
};

}  // namespace reproboost
