#pragma once

#include <array>
#include <cstddef>

namespace reproboost::emulator {

struct Card {
  int major;
  int minor;
  int multiprocessors;
  int shared_bytes;  // Of a block, once a kernel has asked for more than 48 KB.
  size_t memory_bytes;
};

// The emulated machine has both, under these ordinals.
inline constexpr int kSmallCard = 0;
inline constexpr int kH100 = 1;

inline constexpr auto kCards = std::to_array<Card>({
    // The oldest that the back end supports, with few multiprocessors, so that blocks take turns.
    {7, 5, 2, 64 << 10, size_t{4} << 30},
    {9, 0, 132, 227 << 10, size_t{80} << 30},
});

}  // namespace reproboost::emulator
