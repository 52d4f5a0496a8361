#include "src/runtime/context.h"

#include <omp.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "src/runtime/error.h"
#include "src/runtime/float_environment.h"
#include "src/runtime/team.h"

namespace reproboost {

Context::Context(int threads, Hooks hooks)
    : threads_(threads > 0 ? threads : omp_get_max_threads()), hooks_(std::move(hooks)) {}

void Context::ParallelFor(size_t tasks, const std::function<void(size_t, size_t)>& body) const {
  // Tasks start in order, so every task below a failed one has started and will finish.
  std::atomic<size_t> next_task = 0;
  std::mutex failure_mutex;
  size_t failed_task = tasks;
  std::exception_ptr failure;

  const auto work = [&](size_t thread) {
    const ScopedFloatEnvironment environment;
    for (size_t task = next_task++; task < tasks; task = next_task++) {
      try {
        if (thread == 0) Poll();
        body(task, thread);
      } catch (...) {
        next_task = tasks;
        const std::scoped_lock lock(failure_mutex);
        if (task < failed_task) {
          failed_task = task;
          failure = std::current_exception();
        }
      }
    }
  };

  // All threads or one: OpenMP ends and restarts threads when the size of the team changes.
  if (threads_ == 1 || tasks <= 1) {
    work(0);
  } else {
    if (!has_started_team_ || !HasTeam(threads_)) StartTeam(threads_);
    has_started_team_ = true;
#pragma omp parallel num_threads(threads_)
    work(omp_get_thread_num());
  }
  if (failure) std::rethrow_exception(failure);
}

void Context::ParallelForChunks(Range range, size_t chunk_size,
                                const std::function<void(Range, size_t)>& body) const {
  ParallelFor(range.ChunkCount(chunk_size),
              [&](size_t chunk, size_t thread) { body(range.Chunk(chunk_size, chunk), thread); });
}

void Context::Poll() const {
  if (!hooks_.should_stop) return;
  // Rationed, because the hook may have to wait for an interpreter's lock.
  constexpr std::chrono::milliseconds kInterval(100);
  if (std::chrono::steady_clock::now() < next_poll_) return;
  if (hooks_.should_stop()) Fail(ErrorKind::kInterrupted, "interrupted");
  next_poll_ = std::chrono::steady_clock::now() + kInterval;
}

void Context::Warn(const std::string& message) const {
  if (hooks_.warn) hooks_.warn(message);
}

}  // namespace reproboost
