// What carries the exchanges between workers.
#pragma once

#include <cstdint>
#include <span>

namespace reproboost {

enum class Reduction { kWrappingSum, kMax };

// What one worker means to do in an exchange.
struct Step {
  uint64_t kind;  // Equal on two workers only if they have as many words, to reduce alike.
  bool has_failed = false;
};

// Of two that apply, the later counts.
enum class Agreement : uint8_t { kAll, kOutOfStep, kOneFailed };

class Transport {
 public:
  virtual ~Transport() = default;

  // Every worker gets the same answer, whatever step each takes. That is how one that has failed
  // reaches the others without knowing what was to follow. With kAll, each word has been replaced
  // by its reduction over all workers. Throws if a worker is lost.
  virtual Agreement Reduce(Step step, std::span<int64_t> words, Reduction reduction) = 0;

  // Whether the exchange during which a worker is lost may succeed, with wrong sums.
  virtual bool can_overlook_a_loss() const = 0;
};

// Whether all workers have the same value shows in the sum of these, which is cheaper than a list.
inline uint64_t Scrambled(uint64_t value) {
  value = (value + 1) * 0x9E3779B97F4A7C15U;
  return (value ^ (value >> 29)) * 0xBF58476D1CE4E5B9U;
}

}  // namespace reproboost
