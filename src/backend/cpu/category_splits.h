#pragma once

#include "src/tree/split_scan.h"

namespace reproboost::cpu {

// The best split of one node among those of these columns that are categorical.
Split BestCategorySplit(const NodeSearch& node, Range columns);

// The codes that a categorical rule sends right.
BitSet RightCodes(const NodeSearch& node, SplitRule rule);

}  // namespace reproboost::cpu
