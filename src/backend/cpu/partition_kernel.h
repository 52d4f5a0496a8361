#pragma once

#include <cstddef>
#include <span>

#include "src/backend/cpu/node_rows.h"
#include "src/backend/cpu/simd_target.h"
#include "src/rules/split.h"

namespace reproboost::cpu {

struct PartitionJob {
  SplitRule rule;
  std::span<const BitWord> right_codes;
  ColumnBins bins;
  RowRun run;
  RowOffset* scratch;  // With room for the run.
};

// Moves the run's left rows before its right rows, keeping their order, and returns how many they
// are. Dense codes must lie column by column.
size_t Separate(SimdTarget target, const BinsView& view, const PartitionJob& job);

}  // namespace reproboost::cpu
