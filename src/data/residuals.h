// What the conversion to float32 drops. A number's *residual* is that number less its float32, so
// numbers that the conversion merges have one float32 and different residuals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "src/numeric/float_bits.h"
#include "src/runtime/range.h"

namespace reproboost {

// Whether the type has numbers that float32 lacks.
template <typename Raw>
inline constexpr bool kIsWide =
    std::numeric_limits<Raw>::digits > std::numeric_limits<float>::digits;

template <typename Raw>
RB_HOST_DEVICE double ResidualOf(Raw raw, float value) {
  if constexpr (std::is_integral_v<Raw>) {
    const Raw low_bits = raw & 2047;  // Without them, it fits a double.
    return (static_cast<double>(raw - low_bits) - value) + static_cast<double>(low_bits);
  } else {
    return static_cast<double>(raw - value);
  }
}

// Ascends with the residual, and is its own inverse.
RB_HOST_DEVICE int64_t InResidualOrder(int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }

// What to look at in a column. Small integers need no look, as float32 holds them.
enum class Watch : uint8_t { kNothing, kReals, kEverything };

template <typename Raw>
RB_HOST_DEVICE bool IsWatched(Watch watch) {
  return kIsWide<Raw> && watch >= (std::is_integral_v<Raw> ? Watch::kEverything : Watch::kReals);
}

// A ResidualSurvey, in host or device memory.
struct SurveyView {
  const Watch* watch;
  const uint64_t* starts;
  const float* values;
  int64_t* extremes;

  // Calls raise(word, key) on the two words that must become at least those keys.
  template <typename Raise>
  RB_HOST_DEVICE void Note(size_t column, float value, double residual, Raise raise) const {
    const Range own{starts[column], starts[column + 1]};
    const size_t place = PartitionPoint(own, [&](size_t i) { return values[i] < value; });
    if (place == own.end || values[place] != value) return;
    const int64_t key = InResidualOrder(BitCast<int64_t>(residual + 0.0));
    raise(extremes + 2 * place, key);
    raise(extremes + 2 * place + 1, ~key);
  }
};

// The highest and the lowest residual behind each of some float32 values. Both are kept as maxima,
// which merge in any order.
struct ResidualSurvey {
  static constexpr int64_t kUnseen = std::numeric_limits<int64_t>::min();

  std::vector<Watch> watch;  // By column.
  std::vector<uint64_t> starts = {
      0};                         // Column j has values[starts[j]] up to values[starts[j + 1]].
  std::vector<float> values;      // Ascending in each column.
  std::vector<int64_t> extremes;  // Two for each value.

  SurveyView view() { return {watch.data(), starts.data(), values.data(), extremes.data()}; }

  bool HasSeen(size_t place) const { return extremes[2 * place] != kUnseen; }
  // How far apart the numbers lay that became values[place].
  double Spread(size_t place) const {
    return BitCast<double>(InResidualOrder(extremes[2 * place])) -
           BitCast<double>(InResidualOrder(~extremes[2 * place + 1]));
  }
};

}  // namespace reproboost
