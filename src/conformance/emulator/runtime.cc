// CUDA's runtime calls, for the emulated cards.
#include <cuda_platform.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "src/conformance/emulator/cards.h"
#include "src/conformance/emulator/stream.h"
#include "src/conformance/emulator/usage.h"

namespace reproboost::emulated_gpu {

struct Event {
  uint64_t count = 0;
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

namespace {

using emulator::kCards;
using emulator::usage;

constexpr int kDefaultSharedBytes = 48 << 10;
constexpr unsigned kMaxThreads = 1024;
constexpr size_t kAlignment = 256;

struct Allocation {
  size_t bytes;
  cudaPointerAttributes where;
};

struct Machine {
  std::mutex mutex;
  std::map<uintptr_t, Allocation> allocations;
  std::array<size_t, kCards.size()> used_bytes{};
  std::map<std::pair<int, const void*>, int> shared_limits;
};

// Never destroyed, as memory may be freed while the process exits.
Machine& TheMachine() {
  static auto* const kMachine = new Machine;
  return *kMachine;
}

thread_local int current = 0;
thread_local cudaError_t last_error = cudaSuccess;
thread_local std::string kernel_failure;

cudaError_t Failure(cudaError_t status) { return last_error = status; }

bool IsOrdinal(int ordinal) { return ordinal >= 0 && ordinal < std::ssize(kCards); }

// Unregistered unless all of it lies within one allocation.
cudaPointerAttributes Locate(const void* memory, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(memory);
  Machine& machine = TheMachine();
  const std::scoped_lock lock(machine.mutex);
  auto found = machine.allocations.upper_bound(address);
  if (found == machine.allocations.begin()) return {};
  --found;
  return address + bytes <= found->first + found->second.bytes ? found->second.where
                                                               : cudaPointerAttributes{};
}

// On the current one: only that is sure to be ordered with the work before and after.
bool IsOnDevice(const void* memory, size_t bytes) {
  const cudaPointerAttributes where = Locate(memory, bytes);
  return where.type == cudaMemoryTypeDevice && where.device == current;
}

cudaError_t Wait(uint64_t count = ~uint64_t{0}) {
  ++usage.waits;
  const std::optional<std::string> failure = emulator::RunUpTo(count);
  if (!failure) return cudaSuccess;
  kernel_failure = *failure;
  return Failure(cudaErrorLaunchFailure);
}

cudaError_t Allocate(void** memory, size_t bytes, cudaMemoryType type) {
  Machine& machine = TheMachine();
  const std::scoped_lock lock(machine.mutex);
  size_t& used = machine.used_bytes.at(current);
  const size_t taken = type == cudaMemoryTypeDevice ? bytes : 0;
  if (taken > kCards.at(current).memory_bytes - used ||
      posix_memalign(memory, kAlignment, bytes) != 0) {
    return Failure(cudaErrorMemoryAllocation);
  }
  used += taken;
  usage.peak_bytes = std::max(usage.peak_bytes, used);
  emulator::FillWithGarbage({static_cast<std::byte*>(*memory), bytes});
  machine.allocations[reinterpret_cast<uintptr_t>(*memory)] = {bytes, {type, current}};
  return cudaSuccess;
}

cudaError_t Free(void* memory, cudaMemoryType type) {
  Machine& machine = TheMachine();
  const std::scoped_lock lock(machine.mutex);
  const auto found = machine.allocations.find(reinterpret_cast<uintptr_t>(memory));
  if (found == machine.allocations.end() || found->second.where.type != type) {
    return Failure(cudaErrorInvalidValue);
  }
  const auto [bytes, where] = found->second;
  if (type == cudaMemoryTypeDevice) machine.used_bytes.at(where.device) -= bytes;
  machine.allocations.erase(found);
  emulator::FillWithGarbage({static_cast<std::byte*>(memory), bytes});
  std::free(memory);
  return emulator::fails_to_free ? Failure(cudaErrorInvalidValue) : cudaSuccess;
}

size_t SharedLimit(const void* kernel) {
  const std::scoped_lock lock(TheMachine().mutex);
  return TheMachine()
      .shared_limits.try_emplace({current, kernel}, kDefaultSharedBytes)
      .first->second;
}

}  // namespace

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (usage.allocations >= emulator::allocation_limit) return Failure(cudaErrorMemoryAllocation);
  ++usage.allocations;
  return Allocate(memory, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaFree(void* memory) {
  const cudaError_t earlier = Wait();
  const cudaError_t own = Free(memory, cudaMemoryTypeDevice);
  return earlier == cudaSuccess ? own : earlier;
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  return Allocate(memory, bytes, cudaMemoryTypeHost);
}

// CUDA does not promise to wait here.
cudaError_t cudaFreeHost(void* memory) { return Free(memory, cudaMemoryTypeHost); }

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
  const std::scoped_lock lock(TheMachine().mutex);
  *all_bytes = kCards.at(current).memory_bytes;
  *free_bytes = *all_bytes - TheMachine().used_bytes.at(current);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const bool uploads = kind == cudaMemcpyHostToDevice;
  const cudaMemoryType host_side = Locate(uploads ? from : to, bytes).type;
  if (!IsOnDevice(uploads ? to : from, bytes) || host_side == cudaMemoryTypeDevice) {
    return Failure(cudaErrorInvalidValue);
  }
  (uploads ? usage.bytes_up : usage.bytes_down) += bytes;
  usage.uploads += uploads ? 1 : 0;
  usage.pageable_uploads += uploads && host_side != cudaMemoryTypeHost ? 1 : 0;
  emulator::Enqueue([=] { std::memcpy(to, from, bytes); });
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaError_t status = cudaMemcpyAsync(to, from, bytes, kind);
  return status == cudaSuccess ? Wait() : status;
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes) {
  if (!IsOnDevice(memory, bytes)) return Failure(cudaErrorInvalidValue);
  emulator::Enqueue([=] { std::memset(memory, value, bytes); });
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  *attributes = Locate(memory, 1);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(std::nullptr_t /*stream*/) { return Wait(); }

cudaError_t cudaDeviceSynchronize() {
  const cudaError_t status = Wait();
  emulator::RunOtherStreams();
  return status;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new Event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event) {
  event->time = std::make_shared<std::chrono::steady_clock::time_point>();
  event->count =
      emulator::Enqueue([time = event->time] { *time = std::chrono::steady_clock::now(); });
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return Wait(event->count); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = kCards.size();
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* ordinal) {
  *ordinal = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int ordinal) {
  if (!IsOrdinal(ordinal)) return Failure(cudaErrorInvalidValue);
  current = ordinal;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int ordinal) {
  if (!IsOrdinal(ordinal)) return Failure(cudaErrorInvalidValue);
  const emulator::Card& card = kCards.at(ordinal);
  *value =
      std::array{card.major, card.minor, card.multiprocessors, card.shared_bytes}.at(attribute);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t status) {
  constexpr std::array kTexts = {"no error", "invalid argument", "out of memory",
                                 "invalid configuration argument", "insufficient driver"};
  return status == cudaErrorLaunchFailure ? kernel_failure.c_str() : kTexts.at(status);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  if (bytes > kCards.at(current).shared_bytes) return Failure(cudaErrorInvalidValue);
  ++usage.attribute_changes;
  const std::scoped_lock lock(TheMachine().mutex);
  TheMachine().shared_limits[{current, kernel}] = bytes;
  return cudaSuccess;
}

void RunKernel(const void* kernel, unsigned blocks, unsigned threads, size_t shared_bytes,
               std::function<void()> body) {
  if (blocks == 0 || threads == 0 || threads > kMaxThreads || threads % emulator::kLanes != 0 ||
      shared_bytes > SharedLimit(kernel)) {
    Failure(cudaErrorInvalidConfiguration);
    return;
  }
  ++usage.launches;
  emulator::Enqueue(
      [=, own = std::move(body)] { emulator::RunGrid(blocks, threads, shared_bytes, own); });
}

cudaError_t RunLibraryCall(void* scratch, size_t& bytes, size_t needed,
                           std::function<void()> body) {
  if (scratch == nullptr) {
    bytes = needed;
    return cudaSuccess;
  }
  if (bytes < needed || !IsOnDevice(scratch, bytes)) return Failure(cudaErrorInvalidValue);
  ++usage.launches;
  emulator::Enqueue(std::move(body));
  return cudaSuccess;
}

}  // namespace reproboost::emulated_gpu

size_t reproboost::emulator::LiveAllocations() {
  emulated_gpu::Machine& machine = emulated_gpu::TheMachine();
  const std::scoped_lock lock(machine.mutex);
  return std::ranges::count_if(machine.allocations, [](const auto& entry) {
    return entry.second.where.type == emulated_gpu::cudaMemoryTypeDevice;
  });
}
