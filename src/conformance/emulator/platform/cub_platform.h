// Stands in for CUB's warp operations, and promises no more than its documentation does.
#pragma once

#include <cuda_platform.h>

#include <cstdint>

namespace reproboost::emulated_gpu::cub {
namespace detail {

inline unsigned Lane() { return threadIdx.x % emulator::kLanes; }

// Returns read(value_of), where value_of(lane) is that lane's `own`. The lanes meet twice, so that
// none moves on while others still read from its stack.
template <typename T, typename Read>
auto ReadLanes(const T& own, int site, Read read) {
  const auto& addresses = emulator::WarpExchange(reinterpret_cast<uintptr_t>(&own), site);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto result =
      read([&](unsigned lane) { return *reinterpret_cast<const T*>(addresses[lane]); });
  emulator::WarpExchange(0, site);
  return result;
}

// Of the lanes from `first` to `last`.
template <typename T, typename Combine>
T CombineLanes(const T& own, unsigned first, unsigned last, Combine combine, int site) {
  return ReadLanes(own, site, [&](auto value_of) {
    T total = value_of(first);
    for (unsigned lane = first + 1; lane <= last; ++lane) total = combine(total, value_of(lane));
    return total;
  });
}

}  // namespace detail

template <int kLanes, typename T>
T ShuffleIndex(T input, int lane, unsigned /*mask*/, int site = __builtin_LINE()) {
  static_assert(kLanes == emulator::kLanes);
  return detail::ReadLanes(input, site, [&](auto value_of) { return value_of(lane); });
}

template <typename T>
struct WarpReduce {
  struct TempStorage {};
  explicit WarpReduce(TempStorage& /*storage*/) {}

  // Only lane 0 gets the result. The others keep their inputs, so a kernel that uses them fails.
  template <typename Combine>
  T Reduce(T input, Combine combine, int site = __builtin_LINE()) {
    const unsigned lane = detail::Lane();
    return detail::CombineLanes(input, lane, lane == 0 ? emulator::kLanes - 1 : lane, combine,
                                site);
  }
};

template <typename T>
struct WarpScan {
  struct TempStorage {};
  explicit WarpScan(TempStorage& /*storage*/) {}

  template <typename Combine>
  void InclusiveScan(T input, T& output, Combine combine, T& total, int site = __builtin_LINE()) {
    output = detail::CombineLanes(input, 0, detail::Lane(), combine, site);
    total = ShuffleIndex<emulator::kLanes>(output, emulator::kLanes - 1, 0, site);
  }
};

}  // namespace reproboost::emulated_gpu::cub
