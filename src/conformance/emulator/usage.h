#pragma once

#include <cstddef>

namespace reproboost::emulator {

// What this host thread has asked of the emulated device. A test may reset it.
struct Usage {
  size_t launches = 0;
  size_t waits = 0;  // Calls that return only when the device has done some of its work.
  size_t uploads = 0;
  size_t pageable_uploads = 0;  // Those among them that do not come from pinned memory.
  size_t allocations = 0;
  size_t attribute_changes = 0;
  size_t bytes_up = 0;
  size_t bytes_down = 0;
  size_t peak_bytes = 0;  // In use on the device after any allocation, by all threads.
};

inline thread_local Usage usage;

// The device has no memory left once usage.allocations has reached this.
inline thread_local size_t allocation_limit = ~size_t{0};

// While this is set, freeing reports a failure, though it frees.
inline thread_local bool fails_to_free = false;

// Over all threads.
size_t LiveAllocations();

}  // namespace reproboost::emulator
