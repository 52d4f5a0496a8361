#pragma once

#include "src/backend/cpu/simd_target.h"
#include "src/tree/split_scan.h"

namespace reproboost::cpu {

// The best split of one node among those of these columns that are numeric.
Split BestNumericSplit(SimdTarget target, const NodeSearch& node, Range columns);

}  // namespace reproboost::cpu
