#include "src/tree/sampler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace reproboost {

Sampler::Sampler(const TreeParams& params, std::span<const ColumnPolicy> policies, TreeKey key)
    : params_(params),
      policies_(policies),
      hash_(Extend(Extend(Mix(params.seed), key.round), key.index)) {
  if (std::min({params.colsample_bytree, params.colsample_bylevel, params.colsample_bynode}) < 1) {
    Columns all(policies.size());
    std::iota(all.begin(), all.end(), 0);
    tree_columns_ = Draw(all, params.colsample_bytree, Stream(kTreeColumns));
  }
}

RowSample Sampler::Rows() const {
  return {Stream(kRows), static_cast<uint64_t>(double{params_.subsample} * RowSample::kEveryRow)};
}

BitSet Sampler::ColumnsFor(int32_t node, size_t depth) {
  if (tree_columns_.empty()) return {};
  Columns& level = level_columns_[depth];
  if (level.empty()) {
    level = Draw(tree_columns_, params_.colsample_bylevel, Stream(kLevelColumns, depth));
  }
  BitSet drawn(WordsFor(policies_.size()));
  for (const uint32_t column : Draw(level, params_.colsample_bynode, Stream(kNodeColumns, node))) {
    SetBit(drawn, column);
  }
  return drawn;
}

uint64_t Sampler::Stream(Purpose purpose, uint64_t instance) const {
  return Extend(Extend(hash_, purpose), instance);
}

// As many as XGBoost takes: those with the lowest hashes, of which no two are equal.
Sampler::Columns Sampler::Draw(const Columns& from, float share, uint64_t stream) const {
  if (share == 1) return from;
  const auto wanted = static_cast<size_t>(share * static_cast<float>(from.size()));
  const size_t count = std::clamp<size_t>(wanted, 1, from.size());
  std::vector<std::pair<uint64_t, uint32_t>> tickets;
  tickets.reserve(from.size());
  for (const uint32_t column : from) {
    tickets.emplace_back(Extend(stream, Mix(policies_[column].rank)), column);
  }
  std::ranges::nth_element(tickets, tickets.begin() + static_cast<ptrdiff_t>(count));
  Columns drawn(count);
  for (size_t i = 0; i < count; ++i) drawn[i] = tickets[i].second;
  return drawn;
}

}  // namespace reproboost
