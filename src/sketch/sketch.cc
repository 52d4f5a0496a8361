#include "src/sketch/sketch.h"

#include <algorithm>
#include <vector>

#include "src/sketch/cut_rule.h"

namespace reproboost {
namespace {

std::vector<Range> ColumnGroups(const Dataset& dataset, size_t min_columns, size_t group_values) {
  constexpr size_t kMostPasses = 8;
  const Census& census = dataset.census();
  const size_t all_values =
      dataset.is_sparse() ? census.entries : dataset.rows() * dataset.columns();
  const size_t budget = std::max(group_values, CeilDiv(all_values, kMostPasses));

  std::vector<Range> groups(1);
  size_t values = 0;
  for (size_t column = 0; column < dataset.columns(); ++column) {
    const size_t more = dataset.is_sparse() ? census.column_entries[column] : dataset.rows();
    if (values + more > budget && groups.back().size() >= min_columns) {
      groups.push_back({column, column});
      values = 0;
    }
    ++groups.back().end;
    values += more;
  }
  return groups;
}

}  // namespace

Cuts ComputeCuts(const Dataset& dataset, size_t max_bin, ColumnSorter& sorter,
                 size_t group_values) {
  const Census& census = dataset.census();
  Cuts cuts;
  cuts.row_stride = census.longest_row;
  for (size_t column = 0; column < dataset.columns(); ++column) {
    cuts.is_categorical.push_back(dataset.schema().IsCategorical(column));
  }
  for (const Range group : ColumnGroups(dataset, sorter.ColumnsAtOnce(), group_values)) {
    const std::unique_ptr<Distributions> distributions = sorter.Sort(dataset, group);
    const std::vector<ColumnTotal> totals = distributions->Totals();
    for (size_t i = 0; i < group.size(); ++i) {
      if (totals[i].entries != census.column_entries[group.begin + i]) RejectChangedFeatures();
    }
    AppendCuts(*distributions, totals, census.rows, max_bin, cuts);
  }
  return cuts;
}

}  // namespace reproboost
