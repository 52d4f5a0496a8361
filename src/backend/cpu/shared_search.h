#pragma once

#include <mutex>
#include <utility>

#include "src/backend/cpu/compact_kernel.h"
#include "src/backend/cpu/histogram_builder.h"
#include "src/backend/level.h"
#include "src/rules/split_scan.h"

namespace reproboost::cpu {

// One node's search for its best split, of which several threads may each carry out a part.
class SharedSearch {
 public:
  // The histogram that `node` names is not used.
  SharedSearch(const BinnedTable& table, SimdTarget target, const NodeSearch& node)
      : table_(table), target_(target), node_(node) {}

  void Scan(PanelSums sums, Range columns);
  // All columns, which must be numeric.
  void Scan(const CompactHistogram& histogram);
  NodeSplit TakeBest() { return std::move(best_); }

 private:
  Candidate Leader();
  void Offer(NodeSplit split);

  const BinnedTable& table_;
  SimdTarget target_;
  NodeSearch node_;
  std::mutex mutex_;
  NodeSplit best_{};
};

}  // namespace reproboost::cpu
