#pragma once

#include <array>
#include <cstddef>

#include "src/runtime/host_device.h"

namespace reproboost {

RB_HOST_DEVICE constexpr size_t CeilDiv(size_t numerator, size_t denominator) {
  return (numerator + denominator - 1) / denominator;
}

// The indices begin, ..., end - 1.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  RB_HOST_DEVICE size_t size() const { return end - begin; }
  RB_HOST_DEVICE bool Contains(size_t index) const { return begin <= index && index < end; }

  // The first `count`, and the rest.
  std::array<Range, 2> SplitAfter(size_t count) const {
    return {{{begin, begin + count}, {begin + count, end}}};
  }

  RB_HOST_DEVICE size_t ChunkCount(size_t chunk_size) const { return CeilDiv(size(), chunk_size); }

  // The last chunk may be short, and those past it are empty.
  RB_HOST_DEVICE Range Chunk(size_t chunk_size, size_t index) const {
    const size_t first = begin + index * chunk_size;
    const size_t last = first + chunk_size;
    return {first < end ? first : end, last < end ? last : end};
  }
};

// The first index at which `is_before` is false, or range.end. It must be true, then false.
template <typename Predicate>
RB_HOST_DEVICE size_t PartitionPoint(Range range, Predicate is_before) {
  if (range.size() == 0) return range.begin;
  size_t base = range.begin;
  for (size_t count = range.size(); count > 1; count -= count / 2) {
    base += is_before(base + count / 2 - 1) ? count / 2 : 0;
  }
  return base + (is_before(base) ? 1 : 0);
}

}  // namespace reproboost
