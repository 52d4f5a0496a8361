#pragma once

#include "src/backend/cpu/simd_target.h"
#include "src/backend/level.h"
#include "src/rules/split_scan.h"

namespace reproboost::cpu {

// The best split on the categorical ones among these columns, if it beats the leader.
NodeSplit BestCategorySplit(SimdTarget target, const NodeSearch& node, Range columns,
                            const Candidate& leader);

}  // namespace reproboost::cpu
