// Work that was asked of the device and has not run yet.
//
// It runs as late as CUDA allows: only when the host waits for it. So a copy whose source the host
// has changed or freed in the meantime gives wrong values, as it may on a real device.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace reproboost::emulator {

// To the default stream, which all host threads share. Returns how much it has been given in all.
uint64_t Enqueue(std::function<void()> work);
// To another stream, which only a wait for the whole device waits for. For a test's own producer.
void EnqueueElsewhere(std::function<void()> work);

// Runs the default stream as far as that count. Returns the reason if a kernel has failed, and then
// drops what follows it.
std::optional<std::string> RunUpTo(uint64_t count = ~uint64_t{0});
void RunOtherStreams();

}  // namespace reproboost::emulator
