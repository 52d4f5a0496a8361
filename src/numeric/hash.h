// Hashing, from which all randomness comes. docs/how-it-works.md gives the formulas: models depend
// on every bit of them.
#pragma once

#include <cstdint>
#include <string_view>

#include "src/runtime/host_device.h"

namespace reproboost {

// One step of SplitMix64: a bijection in which each bit of the input reaches every bit.
RB_HOST_DEVICE uint64_t Mix(uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31);
}

// `hash` must itself come from Mix.
RB_HOST_DEVICE uint64_t Extend(uint64_t hash, uint64_t value) { return Mix(hash ^ value); }

// Evenly spread above 0, up to 1.
RB_HOST_DEVICE double ShareOfHash(uint64_t hash) {
  return static_cast<double>(static_cast<int64_t>(hash >> 11) + 1) * 0x1p-53;
}

inline uint64_t HashText(std::string_view text) {
  uint64_t hash = Mix(text.size());
  for (const char byte : text) hash = Extend(hash, static_cast<uint8_t>(byte));
  return hash;
}

// The hash of a set, built in any order. It has 128 bits because two different rows that shared
// one would be told apart only by their order.
struct alignas(16) SetHash {
  uint64_t low;
  uint64_t high;

  RB_HOST_DEVICE void Add(uint64_t element) {
    low += Mix(element);
    high += Mix(~element);
  }
  RB_HOST_DEVICE uint64_t Folded() const { return Extend(Mix(low), high); }
  RB_HOST_DEVICE bool operator==(const SetHash& other) const {
    return low == other.low && high == other.high;
  }
};

}  // namespace reproboost
