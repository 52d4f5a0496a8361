#pragma once

#include <cstddef>
#include <cstdint>

#include "src/numeric/float_bits.h"
#include "src/runtime/range.h"
#include "src/sketch/distributions.h"

namespace reproboost {

// A view of one column's sorted entries, on the host or the device.
template <typename Key>
struct SortedRun {
  const Key* keys;  // Ascending, with the value's OrderedKey in the low 32 bits.
  // size + 1 running sums of the weights, from any origin; null if every weight is 1.
  const uint64_t* running_weight;
  size_t size;

  RB_HOST_DEVICE uint64_t WeightBelow(size_t entry) const {
    return running_weight == nullptr ? entry : running_weight[entry] - running_weight[0];
  }

  RB_HOST_DEVICE uint64_t WeightBelowKey(uint32_t key) const {
    return WeightBelow(
        PartitionPoint({0, size}, [&](size_t i) { return static_cast<uint32_t>(keys[i]) < key; }));
  }

  RB_HOST_DEVICE ColumnTotal Total() const { return {size, WeightBelow(size)}; }

  RB_HOST_DEVICE RankedValue Select(uint64_t rank) const {
    const size_t entry =
        running_weight == nullptr
            ? rank
            : PartitionPoint({0, size}, [&](size_t i) { return WeightBelow(i + 1) <= rank; });
    const Key key = keys[entry];
    // Most values have no equal, and need no search.
    Range equal{entry, entry + 1};
    if (entry > 0 && keys[entry - 1] == key) {
      equal.begin = PartitionPoint({0, entry}, [&](size_t i) { return keys[i] < key; });
    }
    if (entry + 1 < size && keys[entry + 1] == key) {
      equal.end = PartitionPoint({entry, size}, [&](size_t i) { return keys[i] == key; });
    }
    const uint64_t below = WeightBelow(equal.begin);
    return {below, WeightBelow(equal.end) - below, ValueOfKey(static_cast<uint32_t>(key))};
  }
};

}  // namespace reproboost
