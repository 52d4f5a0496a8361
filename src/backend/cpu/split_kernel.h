#pragma once

#include "src/backend/bins.h"
#include "src/backend/cpu/simd_target.h"
#include "src/tree/split.h"

namespace reproboost::cpu {

struct SplitJob {
  const BinLayout* layout;
  Range columns;
  const LimbSum* histogram;
  GradientSum total;
  Grid grid;
  SplitParams params;
};

// The best split of one node among some of the columns.
Split BestSplit(SimdTarget target, const SplitJob& job);

}  // namespace reproboost::cpu
