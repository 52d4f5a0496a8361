#pragma once

#include <bit>
#include <cstddef>
#include <vector>

#include "src/backend/workspace.h"

namespace reproboost {

// Gives each HistogramId its memory on first use. Buffer is a host or device array of LimbSum.
template <typename Buffer>
class HistogramPool {
 public:
  // Sums in one histogram: slots times limbs.
  size_t length() const { return length_; }

  // Discards the contents. Memory is kept if it suffices, as the limbs vary from tree to tree.
  void SetLength(size_t length) {
    length_ = length;
    if (length <= capacity_) return;
    slabs_.clear();
    capacity_ = length;
  }

  LimbSum* Allocate(HistogramId id) {
    while (slabs_.size() <= SlabOf(id)) slabs_.emplace_back(capacity_ << slabs_.size());
    return At(id);
  }

  // For a histogram that has been allocated. Safe to call from several threads.
  LimbSum* At(HistogramId id) {
    const size_t slab = SlabOf(id);
    return slabs_.at(slab).data() + (size_t{id} + 1 - (size_t{1} << slab)) * capacity_;
  }

 private:
  // Slab n holds 2^n histograms, so deep trees cost few allocations and none is ever moved.
  static size_t SlabOf(HistogramId id) { return std::bit_width(size_t{id} + 1) - 1; }

  size_t length_ = 0;
  size_t capacity_ = 0;
  std::vector<Buffer> slabs_;
};

}  // namespace reproboost
