// What a manifest keeps of a wide table's columns, in a size that does not grow with them.
//
// Each column's fingerprint is added to a few cells, once as it is and once times a factor of that
// column. In the difference of two summaries, a cell that just one changed column reaches has the
// ratio of that column's factor, which names it. Taking it out of its other cells may uncover more.
// This is an invertible Bloom filter; docs/verifying.md gives the formulas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/data/fingerprint.h"

namespace reproboost {

// Beyond this, a summary is the smaller.
inline constexpr size_t kMostListedColumns = 256;

struct ColumnSummary {
  static constexpr size_t kGroups = 4;  // A column reaches one cell of each.
  static constexpr size_t kCellsPerGroup = 32;
  static constexpr size_t kWords = 2 * kGroups * kCellsPerGroup;

  size_t count = 0;
  std::optional<uint64_t> names;  // Their hash, if the columns have any.
  std::vector<uint64_t> cells;    // The two sums of each.
  uint64_t cuts = 0;
};

// All go by rank.
std::optional<uint64_t> HashOfNames(std::span<const std::string> names);
ColumnSummary Summarize(const Fingerprints& data, std::span<const uint64_t> cuts);

struct ChangedColumns {
  std::vector<size_t> ranks;  // Ascending.
  bool has_more = false;      // Too many differ for all to be named.
};

// Of two summaries of equally many columns.
ChangedColumns FindChangedColumns(const ColumnSummary& first, const ColumnSummary& second);

}  // namespace reproboost
