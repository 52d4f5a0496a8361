// Runs a CUDA grid on one host thread, in a seeded random order.
//
// Each CUDA thread is a fiber. Several blocks are resident at once, and at every barrier, warp
// operation and atomic the scheduler picks any thread that can run, from any of them. So a missing
// barrier or an order-dependent sum changes the result, and a divergent barrier is an error. It
// cannot show faults of the memory model: every write is visible at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace reproboost::emulator {

inline constexpr unsigned kLanes = 32;

struct Index {
  unsigned x = 0;
};

// Those of the CUDA thread that is running, under CUDA's names.
// NOLINTBEGIN(readability-identifier-naming)
inline thread_local Index threadIdx;
inline thread_local Index blockIdx;
inline thread_local Index blockDim;
inline thread_local Index gridDim;
// NOLINTEND(readability-identifier-naming)

// Restarts this host thread's sequence of schedules and garbage.
void Seed(uint64_t seed);
void FillWithGarbage(std::span<std::byte> memory);

// Throws if the threads deadlock.
void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             const std::function<void()>& kernel);

// The rest is for use inside a kernel.
void* BlockMemory();
void Yield();
// A site is a source line: all threads must come to the same one.
void BlockBarrier(int site);
// Waits for all lanes of the warp to reach the same `site`, and returns what each offered.
const std::array<uint64_t, kLanes>& WarpExchange(uint64_t offer, int site);

}  // namespace reproboost::emulator
