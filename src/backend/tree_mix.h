// Margins for trees whose weights change, as under DART. A float sum in the order of the trees
// would have to start again in each round, so their leaves are summed as integers instead.
#pragma once

#include <cstdint>
#include <vector>

#include "src/numeric/fixed_point.h"
#include "src/rules/flat_tree.h"

namespace reproboost {

struct LeafUnits {
  int64_t change;  // To the total of the row's trees.
  int64_t aside;   // What is left out of the next margin.
};

struct MixedTree {
  FlatTree tree;
  std::vector<LeafUnits> units;  // By node, and then by the tree's outputs.
};

// A row's sums, for each of its outputs.
RB_HOST_DEVICE void AddLeafUnits(LeafUnits* sums, size_t rows, const LeafUnits* leaf,
                                 size_t width) {
  for (size_t k = 0; k < width; ++k) {
    sums[k * rows] = {sums[k * rows].change + leaf[k].change, sums[k * rows].aside + leaf[k].aside};
  }
}

struct AddMixedUnits {
  LeafUnits* sums;
  int exponent;
  float* margins;

  RB_HOST_DEVICE void operator()(size_t i) const {
    margins[i] = static_cast<float>(margins[i] + ToDouble(sums[i].change - sums[i].aside) *
                                                     PowerOfTwo(exponent));
    sums[i].aside = 0;
  }
};

}  // namespace reproboost
