// The histogram of a node with fewer values than there are slots: only the slots that occur.
#pragma once

#include <cstdint>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/node_rows.h"
#include "src/backend/cpu/simd_target.h"
#include "src/backend/cpu/tree_limbs.h"
#include "src/rules/split.h"

namespace reproboost::cpu {

struct CompactHistogram {
  std::vector<SlotIndex> slots;  // Ascending.
  std::vector<LimbSum> sums;     // Of those, limb after limb.
  // As if the other bins did not exist. A numeric column then offers the same splits in the same
  // order, since none lies beside an empty bin.
  std::vector<ColumnBins> columns;

  // A bit for each slot, and how many are set before each word.
  std::vector<uint64_t> occurring;
  std::vector<uint32_t> before;
};

void Compact(SimdTarget target, const BinnedTable& table, NodeRows rows, const TreeLimbs& limbs,
             CompactHistogram& out);

// From a rule on the compact columns to the same on the table's.
SplitRule Expanded(SplitRule rule, const CompactHistogram& histogram, const BinLayout& layout);

}  // namespace reproboost::cpu
