#include "src/runtime/team.h"

#include <omp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cctype>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>
#include <optional>
#include <string_view>
#include <system_error>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

// OpenMP keeps one for each thread that starts one, and shares it with XGBoost.
struct Team {
  size_t size = 1;
  pid_t process = 0;
  pid_t last_thread = 0;  // The first to be ended when anybody asks for a smaller team.
};
thread_local Team team;

// A forked child has none of OpenMP's threads, and would wait for them for ever. Ending them just
// before a fork makes both processes start their own.
void EndTeam() {
  omp_pause_resource_all(omp_pause_soft);
  team = {};
}
[[maybe_unused]] const int fork_handler = pthread_atfork(EndTeam, nullptr, nullptr);

// OpenMP has no call that tells it. The unit is B, K, M or G, and by default K.
std::optional<size_t> RequestedStackBytes() {
  for (const char* name : {"OMP_STACKSIZE", "GOMP_STACKSIZE"}) {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    if (text == nullptr) continue;
    char* rest = nullptr;
    const size_t count = std::strtoull(text, &rest, 10);
    while (*rest == ' ') ++rest;
    const size_t unit = std::string_view("bkmg").find(static_cast<char>(std::tolower(*rest)));
    return count << (unit == std::string_view::npos ? 10 : 10 * unit);
  }
  return std::nullopt;
}

// Has that many more threads alive at once, and returns the error number of any that fails. They
// allocate nothing, as the heaps of std::threads would take the room that they have just found.
int TryThreads(size_t count) {
  std::vector<pthread_t> started;
  started.reserve(count);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (const auto bytes = RequestedStackBytes()) pthread_attr_setstacksize(&attributes, *bytes);
  const auto pass = [](void* gate) -> void* {
    const std::scoped_lock passed(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::mutex gate;
  int error = 0;
  {
    const std::scoped_lock closed(gate);
    for (pthread_t thread{}; error == 0 && started.size() < count;) {
      error = pthread_create(&thread, &attributes, pass, &gate);
      if (error == 0) started.push_back(thread);
    }
  }
  for (const pthread_t thread : started) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return error;
}

// Memory that is held back, and handed out a piece at a time.
class Reserve {
 public:
  explicit Reserve(size_t bytes)
      : start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        bytes_(start_ == MAP_FAILED ? 0 : bytes) {}
  ~Reserve() { Release(bytes_); }
  Reserve(const Reserve&) = delete;
  Reserve& operator=(const Reserve&) = delete;

  bool empty() const { return bytes_ == 0; }
  void Release(size_t bytes) {
    bytes_ -= bytes;
    if (bytes > 0) munmap(static_cast<char*>(start_) + bytes_, bytes);
  }

 private:
  void* start_;
  size_t bytes_;
};

}  // namespace

// Each library has its own, which the first use allocates: the C++ library's, and all of ours.
void ClaimThreadData() noexcept {
  [[maybe_unused]] const std::exception_ptr exception = std::current_exception();
  [[maybe_unused]] const size_t size = *static_cast<volatile size_t*>(&team.size);
}

bool HasTeam(size_t threads) {
  return team.size == threads && syscall(SYS_tgkill, team.process, team.last_thread, 0) == 0;
}

void StartTeam(size_t threads) {
  // Each is more than malloc takes from the system for a small block.
  constexpr size_t kTeamBytes = size_t{2} << 20;
  constexpr size_t kThreadBytes = size_t{256} << 10;
  Reserve reserve(kTeamBytes + threads * kThreadBytes);
  int error = TryThreads(threads - 1);
  if (error != 0) {
    EndTeam();  // The threads that it has now may be all that is in the way.
    error = TryThreads(threads - 1);
  }
  if (error != 0) {
    Fail(ErrorKind::kOutOfMemory, "cannot start ", threads, " threads (",
         std::generic_category().message(error), "); lower nthread or OMP_NUM_THREADS");
  }
  if (reserve.empty()) throw std::bad_alloc();
  reserve.Release(kTeamBytes);

  Team started{threads, getpid()};
  std::mutex turn;
#pragma omp parallel num_threads(threads)
  {
    const std::scoped_lock alone(turn);
    reserve.Release(kThreadBytes);
    ClaimThreadData();
    if (omp_get_thread_num() + 1 == omp_get_num_threads()) {
      started.last_thread = static_cast<pid_t>(syscall(SYS_gettid));
    }
  }
  team = started;
}

}  // namespace reproboost
