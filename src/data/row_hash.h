// What identifies a row, whatever its place, its container or the order of its columns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/cells.h"
#include "src/data/dataset.h"
#include "src/numeric/float_bits.h"
#include "src/numeric/hash.h"

namespace reproboost {

// For each row, the hash of the set of its cells.
std::vector<SetHash> HashFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                                  const Context& context);

// A row's content: its labels, their bounds, its weight and its base margins, added to the hash of
// its features.
RB_HOST_DEVICE SetHash WithRowData(SetHash hash, const RowView& data, size_t row) {
  // Ranks beyond any column's.
  constexpr uint32_t kFirstLabelRank = 0x80000000U;
  constexpr uint32_t kFirstMarginRank = 0xC0000000U;
  constexpr uint32_t kFirstBoundRank = 0xFFFFFFFDU;
  constexpr uint32_t kWeightRank = 0xFFFFFFFFU;
  hash.Add(NumberCell(kWeightRank, data.Weight(row)));
  for (uint32_t side = 0; data.bounds != nullptr && side < 2; ++side) {
    hash.Add(NumberCell(kFirstBoundRank + side, data.bounds[side * data.count + row]));
  }
  for (uint32_t target = 0; target < data.targets; ++target) {
    hash.Add(NumberCell(kFirstLabelRank + target, data.Label(target, row)));
  }
  for (uint32_t output = 0; output < data.margin_columns; ++output) {
    hash.Add(NumberCell(kFirstMarginRank + output, data.BaseMargin(output, row)));
  }
  return hash;
}

}  // namespace reproboost
