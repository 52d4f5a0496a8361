#pragma once

#include <atomic>
#include <cstdint>

namespace reproboost {

// Makes a word that other threads may raise too at least that value.
inline void RaiseAtomically(int64_t* word, int64_t value) {
  const std::atomic_ref shared(*word);
  int64_t seen = shared.load(std::memory_order_relaxed);
  while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

}  // namespace reproboost
