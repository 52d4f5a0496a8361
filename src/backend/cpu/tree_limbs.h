#pragma once

#include <cstddef>

#include "src/numeric/fixed_point.h"
#include "src/runtime/bit_set.h"

namespace reproboost::cpu {

// What one tree's histograms are sums of.
struct TreeLimbs {
  const Limb* limbs;  // Limb 0 of all rows, then limb 1, and so on.
  size_t rows;
  int count;
  BitSet columns = {};  // The sums of the others may be wrong. Empty stands for all.

  const Limb* Plane(int limb) const { return limbs + limb * rows; }
};

}  // namespace reproboost::cpu
