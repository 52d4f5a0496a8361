#pragma once

#include <cstddef>
#include <memory>

#include "src/data/dataset.h"
#include "src/sketch/cuts.h"
#include "src/sketch/distributions.h"

namespace reproboost {

struct GroupLimits {
  size_t fewest_columns;  // A smaller group would leave threads idle.
  size_t most_values;     // A larger one would not fit.
};

// A back end's part in the sketch.
class ColumnSorter {
 public:
  virtual ~ColumnSorter() = default;

  virtual GroupLimits Limits() const = 0;
  // Takes one pass over the batches.
  virtual std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) = 0;
  // After each Sort, while its result still lives. The cuts reach as far as those columns.
  virtual void NoteCuts(Range /*columns*/, const Cuts& /*cuts*/) {}
};

inline constexpr size_t kDefaultGroupValues = size_t{1} << 24;

// Sorts a group of columns at a time, so that the table is never copied whole. A group holds about
// `group_values` values, or more where that would take many passes or leave threads idle. The cuts
// are those of all workers' rows.
Cuts ComputeCuts(const Dataset& dataset, size_t max_bin, ColumnSorter& sorter,
                 size_t group_values = kDefaultGroupValues);

}  // namespace reproboost
