#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "src/backend/histogram_pool.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// Gives memory only to those of a tree's HistogramIds whose sums are kept.
class KeptHistograms {
 public:
  // With that many sums in each.
  void StartTree(size_t length) {
    pool_.SetLength(length);
    places_.clear();
    spare_.clear();
    taken_ = 0;
  }

  size_t length() const { return pool_.length(); }
  // One more than the highest id so far.
  size_t ids() const { return places_.size(); }
  // Null unless it is kept.
  LimbSum* At(HistogramId id) const { return places_.at(id); }

  // Before any other use of the id.
  void Admit(HistogramId id) {
    if (id >= places_.size()) places_.resize(id + 1);
  }
  void Swap(HistogramId a, HistogramId b) { std::swap(places_[a], places_[b]); }

  LimbSum* Keep(HistogramId id) {
    if (places_[id] != nullptr) return places_[id];
    if (spare_.empty()) return places_[id] = pool_.Provide(taken_++);
    places_[id] = spare_.back();
    spare_.pop_back();
    return places_[id];
  }

  void LetGo(HistogramId id) {
    if (places_[id] != nullptr) spare_.push_back(std::exchange(places_[id], nullptr));
  }

 private:
  HistogramPool<HostBuffer<LimbSum>> pool_;
  HistogramId taken_ = 0;  // Of the pool's.
  std::vector<LimbSum*> places_;
  std::vector<LimbSum*> spare_;
};

}  // namespace reproboost::cpu
