#include "src/conformance/emulator/stream.h"

#include <deque>
#include <mutex>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost::emulator {
namespace {

struct Streams {
  std::mutex mutex;
  std::deque<std::function<void()>> waiting;
  std::deque<std::function<void()>> elsewhere;
  uint64_t ended = 0;
};

// Never destroyed, as memory may be freed while the process exits.
Streams& TheStreams() {
  static auto* const kStreams = new Streams;
  return *kStreams;
}

}  // namespace

uint64_t Enqueue(std::function<void()> work) {
  Streams& streams = TheStreams();
  const std::scoped_lock lock(streams.mutex);
  streams.waiting.push_back(std::move(work));
  return streams.ended + streams.waiting.size();
}

void EnqueueElsewhere(std::function<void()> work) {
  const std::scoped_lock lock(TheStreams().mutex);
  TheStreams().elsewhere.push_back(std::move(work));
}

std::optional<std::string> RunUpTo(uint64_t count) {
  Streams& streams = TheStreams();
  const std::scoped_lock lock(streams.mutex);
  std::optional<std::string> failure;
  for (; !streams.waiting.empty() && (failure || streams.ended < count); ++streams.ended) {
    try {
      if (!failure) streams.waiting.front()();
    } catch (const Error& error) {
      failure = error.what();
    }
    streams.waiting.pop_front();
  }
  return failure;
}

void RunOtherStreams() {
  const std::scoped_lock lock(TheStreams().mutex);
  for (const auto& work : std::exchange(TheStreams().elsewhere, {})) work();
}

}  // namespace reproboost::emulator
