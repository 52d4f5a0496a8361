#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "src/backend/histogram_tasks.h"

namespace reproboost {

// Gives each HistogramId its memory on first use. Buffer is a host or device array of LimbSum.
template <typename Buffer>
class HistogramPool {
 public:
  explicit HistogramPool(std::function<Buffer(size_t)> allocate =
                             [](size_t size) { return Buffer(size); })
      : allocate_(std::move(allocate)) {}

  // Sums in one histogram: slots times limbs.
  size_t length() const { return length_; }

  // Discards the contents. Memory is kept if it suffices, as the limbs vary from tree to tree.
  void SetLength(size_t length) {
    length_ = length;
    if (length <= capacity_) return;
    slabs_.clear();
    places_.clear();
    capacity_ = length;
  }

  LimbSum* Provide(HistogramId id) {
    while (places_.size() <= id) AddSlab();
    return places_[id];
  }

  // Gives every query's histogram its memory, and each sibling its parent's sums.
  void Prepare(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries) {
    for (const SplitQuery& query : queries) Provide(query.histogram);
    for (const auto& [positions, node, sibling] : tasks) {
      // The left child, which comes first, was named with the parent's.
      if (!sibling || *sibling < node) continue;
      std::swap(places_[queries[node].histogram], places_[queries[*sibling].histogram]);
    }
  }

  // For a histogram that has been prepared. Safe to call from several threads.
  LimbSum* At(HistogramId id) const { return places_.at(id); }

 private:
  // Slabs double up to a bound, so deep trees cost few allocations and little is left unused.
  void AddSlab() {
    constexpr size_t kLongestSlab = (size_t{32} << 20) / sizeof(LimbSum);
    const size_t count = std::max<size_t>(std::min(places_.size(), kLongestSlab / capacity_), 1);
    LimbSum* first = slabs_.emplace_back(allocate_(count * capacity_)).data();
    for (size_t i = 0; i < count; ++i) places_.push_back(first + i * capacity_);
  }

  std::function<Buffer(size_t)> allocate_;
  size_t length_ = 0;
  size_t capacity_ = 0;
  std::vector<Buffer> slabs_;
  std::vector<LimbSum*> places_;
};

}  // namespace reproboost
