#pragma once

#include <cstddef>

namespace reproboost::emulator {

// What this host thread has asked of the emulated device. A test may reset it.
struct Usage {
  size_t launches = 0;
  size_t waits = 0;  // Copies to the host, for which a real device must finish its work.
  size_t allocations = 0;
  size_t bytes_up = 0;
  size_t bytes_down = 0;
};

inline thread_local Usage usage;

// The device has no memory left once usage.allocations has reached this.
inline thread_local size_t allocation_limit = ~size_t{0};

// Over all threads.
size_t LiveAllocations();

}  // namespace reproboost::emulator
