#include "src/runtime/context.h"

#include <omp.h>
#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

#include "src/runtime/cpu_quota.h"
#include "src/runtime/crew.h"
#include "src/runtime/error.h"
#include "src/runtime/float_environment.h"
#include "src/runtime/team.h"

namespace reproboost {
namespace {

using Clock = std::chrono::steady_clock;

// Read as the library loads, as OpenMP reads its own settings.
const std::optional<size_t> quota_in_cores = QuotaInCores();
// NOLINTBEGIN(concurrency-mt-unsafe)
const bool has_thread_setting = std::getenv("OMP_NUM_THREADS") != nullptr;
const bool waits_passively = [] {
  const char* policy = std::getenv("OMP_WAIT_POLICY");
  return policy != nullptr && strcasecmp(policy, "passive") == 0;
}();
// NOLINTEND(concurrency-mt-unsafe)

size_t WithinQuota(size_t threads) { return std::min(threads, quota_in_cores.value_or(threads)); }

size_t DefaultThreads() {
  return has_thread_setting ? omp_get_max_threads() : WithinQuota(omp_get_max_threads());
}

}  // namespace

Context::Context(int threads, Hooks hooks)
    : threads_(threads > 0 ? threads : DefaultThreads()), hooks_(std::move(hooks)) {}

void Context::ParallelFor(size_t tasks, const LoopBody& body) const {
  if (hooks_.run_loop) return hooks_.run_loop(tasks, body);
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

  if (threads_ == 1 || tasks <= 1) {
    work(0);
  } else if (crew_ != nullptr) {
    crew_->Share(std::cref(work));
  } else {
    RunOnTeam(std::cref(work));
  }
  if (failure) std::rethrow_exception(failure);
}

void Context::WithCrew(const std::function<void()>& work) const {
  if (threads_ == 1 || crew_ != nullptr || hooks_.run_loop) return work();
  Crew crew(/*spins=*/!waits_passively && threads_ <= WithinQuota(omp_get_num_procs()));
  std::exception_ptr failure;
  Clock::duration worked{};
  const auto take_part = [&](size_t thread) {
    if (thread != 0) return crew.Serve(thread);
    const Clock::time_point start = Clock::now();
    crew_ = &crew;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    crew_ = nullptr;
    crew.Dismiss();
    worked = Clock::now() - start;
  };

  // On crowded cores, gathering the threads can take longer than doing short work without them.
  constexpr std::chrono::milliseconds kShortestStall(1);
  constexpr std::chrono::milliseconds kLongestAlone(250);
  thread_local Clock::time_point alone_until;
  const Clock::time_point start = Clock::now();
  start < alone_until ? take_part(0) : RunOnTeam(std::cref(take_part));
  const Clock::duration stalled = Clock::now() - start - worked;
  if (stalled > kShortestStall && stalled > worked * static_cast<int>(threads_ - 1)) {
    alone_until = Clock::now() + std::min<Clock::duration>(16 * stalled, kLongestAlone);
  }
  if (failure) std::rethrow_exception(failure);
}

// Always on all threads: OpenMP ends and restarts some when the size of the team changes.
void Context::RunOnTeam(const std::function<void(size_t)>& work) const {
  if (!has_started_team_ || !HasTeam(threads_)) StartTeam(threads_);
  has_started_team_ = true;
#pragma omp parallel num_threads(threads_)
  work(omp_get_thread_num());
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
  if (Clock::now() < next_poll_) return;
  if (hooks_.should_stop()) Fail(ErrorKind::kInterrupted, "interrupted");
  next_poll_ = Clock::now() + kInterval;
}

void Context::Warn(const std::string& message) const {
  if (hooks_.warn) hooks_.warn(message);
}

}  // namespace reproboost
