// The exact cuts: equal shares of the weight, except that no value counts for more than one bin.
// docs/how-it-works.md states the rule; this is its only implementation.
#pragma once

#include <cstddef>
#include <span>

#include "src/sketch/cuts.h"
#include "src/sketch/distributions.h"

namespace reproboost {

// Missing takes a code of its own, and a bin should still fit a byte.
inline size_t BinBudget(size_t max_bin, bool has_missing) {
  return max_bin == 256 && has_missing ? 255 : max_bin;
}

// Appends the cuts of the columns that `totals` describes. A column with fewer entries than `rows`
// has missing values. cuts.is_categorical must already cover them.
void AppendCuts(Distributions& distributions, std::span<const ColumnTotal> totals, size_t rows,
                size_t max_bin, Cuts& cuts);

}  // namespace reproboost
