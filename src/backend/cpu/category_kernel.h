#pragma once

#include "src/backend/cpu/simd_target.h"
#include "src/rules/split_scan.h"

namespace reproboost::cpu {

// The best split of one node among those of these columns that are categorical.
Split BestCategorySplit(SimdTarget target, const NodeSearch& node, Range columns);

// The codes that a categorical rule sends right.
BitSet RightCodes(SimdTarget target, const NodeSearch& node, SplitRule rule);

}  // namespace reproboost::cpu
