#include "src/tree/sampler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace reproboost {

Sampler::Sampler(const TreeSample& sample, std::span<const ColumnPolicy> policies)
    : sample_(sample), policies_(policies) {
  if (!sample.DrawsColumns()) return;
  Columns all(policies.size());
  std::iota(all.begin(), all.end(), 0);
  tree_columns_ = Draw(all, sample.ForTree());
}

BitSet Sampler::ColumnsFor(int32_t node, size_t depth) {
  if (tree_columns_.empty()) return {};
  Columns& level = level_columns_[depth];
  if (level.empty()) level = Draw(tree_columns_, sample_.ForLevel(depth));
  return SetOf(Draw(level, sample_.ForNode(node)));
}

BitSet Sampler::SetOf(const Columns& columns) const {
  BitSet set(columns.empty() ? 0 : WordsFor(policies_.size()));
  for (const uint32_t column : columns) SetBit(set, column);
  return set;
}

Sampler::Columns Sampler::Draw(const Columns& from, ColumnDraw draw) const {
  const size_t count = draw.Count(from.size());
  if (count == from.size()) return from;
  std::vector<std::pair<uint64_t, uint32_t>> tickets;
  tickets.reserve(from.size());
  for (const uint32_t column : from) {
    tickets.emplace_back(draw.Ticket(policies_[column]), column);
  }
  std::ranges::nth_element(tickets, tickets.begin() + static_cast<ptrdiff_t>(count));
  Columns drawn(count);
  for (size_t i = 0; i < count; ++i) drawn[i] = tickets[i].second;
  return drawn;
}

}  // namespace reproboost
