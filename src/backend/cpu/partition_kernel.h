#pragma once

#include <cstddef>
#include <span>

#include "src/backend/cpu/simd_target.h"
#include "src/data/dataset.h"
#include "src/rules/split.h"

namespace reproboost::cpu {

struct PartitionJob {
  SplitRule rule;
  std::span<const BitWord> right_codes;
  ColumnBins bins;
  std::span<const RowIndex> rows;
  RowIndex* left;  // Each has room for all the rows. The first may be where they are.
  RowIndex* right;
};

// Copies each row to its side, keeping their order, and returns how many went left.
size_t Separate(SimdTarget target, const BinsView& view, const PartitionJob& job);

}  // namespace reproboost::cpu
