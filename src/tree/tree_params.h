#pragma once

#include <cstddef>

#include "src/tree/split.h"

namespace reproboost {

struct TreeParams {
  SplitParams split;
  float eta = 0.3F;
  float gamma = 0;
  size_t max_depth = 6;  // 0 for no limit.

  // Beyond this, histograms are built again instead of kept for subtraction. Changes no result.
  size_t histogram_bytes = size_t{512} << 20;

  bool MaySplitAt(size_t depth) const { return max_depth == 0 || depth < max_depth; }
  bool IsWorthwhile(float gain) const { return gain > 1e-6F && gain >= gamma; }
};

}  // namespace reproboost
