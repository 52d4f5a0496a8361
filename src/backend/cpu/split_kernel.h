#pragma once

#include "src/backend/cpu/simd_target.h"
#include "src/rules/split_scan.h"

namespace reproboost::cpu {

// The best split of one node among those of these columns that are numeric. It may be any
// split, or none, if its gain is below `gain_to_reach`.
Split BestNumericSplit(SimdTarget target, const NodeSearch& node, Range columns,
                       float gain_to_reach);

}  // namespace reproboost::cpu
