// A dataset's raw values and margins, kept wherever the back end keeps them. It is for rows that
// the trees were not grown on: those to evaluate, those that a resumed model has to catch up with,
// and those to which a model is fitted again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/gradient_margins.h"
#include "src/data/canonical.h"
#include "src/rules/flat_tree.h"
#include "src/runtime/range.h"

namespace reproboost {

struct DenseValuesView {
  const float* values;
  size_t row_stride;
  size_t column_stride;

  RB_HOST_DEVICE float At(size_t row, uint32_t column) const {
    return values[row * row_stride + column * column_stride];
  }
};

struct ValueEntry {
  uint32_t column;
  float value;
};

// The values that are present, with columns ascending in each row.
struct SparseValuesView {
  const size_t* offsets;
  const ValueEntry* entries;

  RB_HOST_DEVICE float At(size_t row, uint32_t column) const {
    const Range own{offsets[row], offsets[row + 1]};
    const size_t at = PartitionPoint(own, [&](size_t i) { return entries[i].column < column; });
    return at < own.end && entries[at].column == column ? entries[at].value : MissingValue();
  }
};

class ValueTable : public GradientMargins {
 public:
  // In their order, in one pass over the rows.
  virtual void AddTrees(std::span<const FlatTree> trees) = 0;
  // The rounded gradients of this worker's rows, for limb 0 of each node, then limb 1, and so on.
  // Only the leaves have any.
  virtual std::vector<LimbSum> SumByLeaf(const FlatTree& tree, const Grid& grid) = 0;
};

}  // namespace reproboost
