#include "src/sketch/sketch.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "src/sketch/cut_rule.h"
#include "src/sketch/joint_distributions.h"

namespace reproboost {
namespace {

// The same on all workers, and so fit for the one with the most rows and the least memory.
std::vector<Range> ColumnGroups(const Dataset& dataset, GroupLimits limits, size_t group_values) {
  constexpr size_t kMostPasses = 8;
  std::vector<int64_t> sizes(dataset.columns(), static_cast<int64_t>(dataset.rows()));
  if (dataset.is_sparse()) std::ranges::copy(dataset.census().column_entries, sizes.begin());
  Workers& workers = dataset.workers();
  workers.MaxEach(sizes);

  const size_t all_values = std::reduce(sizes.begin(), sizes.end());
  const size_t wanted = dataset.is_columnar() ? 0 : CeilDiv(all_values, kMostPasses);
  const size_t budget = workers.Min(static_cast<int64_t>(std::max(group_values, wanted)));
  const size_t most_values = workers.Min(static_cast<int64_t>(limits.most_values));
  const size_t fewest_columns = workers.Max(static_cast<int64_t>(limits.fewest_columns));

  std::vector<Range> groups(1);
  size_t values = 0;
  for (size_t column = 0; column < dataset.columns(); ++column) {
    values += sizes[column];
    const size_t columns = groups.back().size();
    if ((values > budget && columns >= fewest_columns) || (values > most_values && columns > 0)) {
      groups.push_back({column, column});
      values = sizes[column];
    }
    ++groups.back().end;
  }
  return groups;
}

}  // namespace

Cuts ComputeCuts(const Dataset& dataset, size_t max_bin, ColumnSorter& sorter,
                 size_t group_values) {
  dataset.RequireRows();
  const Census& census = dataset.census();
  Cuts cuts;
  cuts.row_stride = dataset.workers().Max(static_cast<int64_t>(census.longest_row));
  for (size_t column = 0; column < dataset.columns(); ++column) {
    cuts.is_categorical.push_back(dataset.schema().IsCategorical(column));
  }
  for (const Range group : ColumnGroups(dataset, sorter.Limits(), group_values)) {
    std::unique_ptr<LocalDistributions> own = sorter.Sort(dataset, group);
    const std::vector<ColumnTotal> totals = own->Totals();
    for (size_t i = 0; i < group.size(); ++i) {
      if (totals[i].entries != census.column_entries[group.begin + i]) RejectChangedFeatures();
    }
    const auto all = OverWorkers(std::move(own), dataset.workers());
    AppendCuts(*all, all->Totals(), dataset.total_weighted_rows(), max_bin, cuts);
    sorter.NoteCuts(group, cuts);
  }
  return cuts;
}

}  // namespace reproboost
