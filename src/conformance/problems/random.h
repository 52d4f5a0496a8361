#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace reproboost {

// SplitMix64. The standard library's distributions and shuffle differ between its vendors.
class Random {
 public:
  constexpr explicit Random(uint64_t seed) noexcept : state_(seed) {}

  uint64_t Next() {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  size_t Below(size_t bound) {
    return static_cast<size_t>((static_cast<unsigned __int128>(Next()) * bound) >> 64);
  }

  // In [0, 1), and exact in any rounding mode.
  double Uniform() { return static_cast<double>(static_cast<int64_t>(Next() >> 11)) * 0x1p-53; }

  template <typename T>
  void Shuffle(std::vector<T>& values) {
    for (size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[Below(left)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace reproboost
