#include "src/objective/time_table.h"

#include <algorithm>
#include <cmath>

#include "src/numeric/float_bits.h"

namespace reproboost {

TimeTable::TimeTable(const RowData& data) {
  const RowView view = data.view();
  std::vector<uint64_t> order;
  order.reserve(data.weighted_rows());
  for (RowIndex row = 0; row < view.count; ++row) {
    if (view.Weight(row) > 0)
      order.push_back(uint64_t{OrderedKey(std::abs(view.Label(0, row)))} << 32 | row);
  }
  std::ranges::sort(order);

  std::vector<uint32_t> own;
  for (const uint64_t entry : order) {
    if (own.empty() || own.back() != entry >> 32) own.push_back(entry >> 32);
  }
  std::vector<uint32_t> all = own;
  data.workers().VisitOthers<uint32_t>(own, [&](size_t /*rank*/, std::span<const uint32_t> theirs) {
    all.insert(all.end(), theirs.begin(), theirs.end());
  });
  if (all.size() > own.size()) std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());

  // Rows in the high half and events in the low. Neither count reaches 2^32.
  std::vector<uint64_t> counts(all.size());
  rows.reserve(order.size());
  times.reserve(order.size());
  for (uint32_t time = 0; const uint64_t entry : order) {
    while (all[time] != entry >> 32) ++time;
    rows.push_back(static_cast<RowIndex>(entry));
    times.push_back(time);
    counts[time] += uint64_t{1} << 32 | (view.Label(0, rows.back()) > 0 ? 1 : 0);
  }
  data.workers().SumEach(std::span(counts));
  events.assign(counts.begin(), counts.end());
  most_tied = std::ranges::max(counts) >> 32;
}

}  // namespace reproboost
