#include "src/backend/cpu/shared_search.h"

#include <algorithm>
#include <utility>

#include "src/backend/cpu/category_kernel.h"
#include "src/backend/cpu/split_kernel.h"

namespace reproboost::cpu {

void SharedSearch::Scan(PanelSums sums, Range columns) {
  NodeSearch node = node_;
  node.histogram = sums.first;
  node.slots = sums.limb_stride;
  node.columns = table_.local_bins();
  Candidate leader = Leader();
  if (table_.layout().has_categories) {
    NodeSplit categorical = BestCategorySplit(target_, node, columns, leader);
    leader.gain = std::max(leader.gain, categorical.candidate.gain);
    Offer(std::move(categorical));
  }
  Offer({BestNumericSplit(target_, node, columns, leader.gain)});
}

void SharedSearch::Scan(const CompactHistogram& histogram) {
  NodeSearch node = node_;
  node.histogram = histogram.sums.data();
  node.slots = histogram.slots.size();
  node.columns = histogram.columns.data();
  Split split = BestNumericSplit(target_, node, {0, histogram.columns.size()}, 0);
  if (split.candidate.gain == 0) return;
  split.candidate.rule = Expanded(split.candidate.rule, histogram, table_.layout());
  split.candidate.step = split.candidate.rule.ScanStep();
  Offer({split});
}

Candidate SharedSearch::Leader() {
  const std::scoped_lock lock(mutex_);
  return best_.candidate;
}

void SharedSearch::Offer(NodeSplit split) {
  if (split.candidate.gain == 0) return;
  const std::scoped_lock lock(mutex_);
  if (split.candidate.Beats(best_.candidate)) best_ = std::move(split);
}

}  // namespace reproboost::cpu
