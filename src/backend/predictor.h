// Margins from raw values, for rows that no tree was grown on: those to evaluate, and those that a
// resumed model has to catch up with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/backend/margins.h"
#include "src/data/canonical.h"
#include "src/runtime/range.h"

namespace reproboost {

// Canonical values, column by column.
struct DenseValuesView {
  const float* values;
  size_t rows;

  RB_HOST_DEVICE float At(size_t row, uint32_t column) const { return values[column * rows + row]; }
};

// As in a SparseTile.
struct SparseValuesView {
  const size_t* offsets;
  const uint32_t* columns;
  const float* values;

  RB_HOST_DEVICE float At(size_t row, uint32_t column) const {
    const Range entries{offsets[row], offsets[row + 1]};
    const size_t entry = PartitionPoint(entries, [&](size_t i) { return columns[i] < column; });
    return entry < entries.end && columns[entry] == column ? values[entry] : MissingValue();
  }
};

struct FlatNode {
  int32_t left;  // Negative in a leaf.
  int32_t right;
  uint32_t column;
  float value;
  bool missing_left;
  bool is_categorical;
  Range right_codes;  // A stretch of the tree's codes, in which they ascend.
};

// Its category codes are those of the dataset that it is to run on.
struct FlatTree {
  size_t output = 0;
  std::vector<FlatNode> nodes;
  std::vector<float> codes;
};

template <typename View>
RB_HOST_DEVICE float LeafValue(const FlatNode* nodes, const float* codes, View view, size_t row) {
  const FlatNode* node = nodes;
  while (node->left >= 0) {
    const float value = view.At(row, node->column);
    bool goes_left = value < node->value;
    if (node->is_categorical) {
      const size_t at =
          PartitionPoint(node->right_codes, [&](size_t i) { return codes[i] < value; });
      goes_left = at == node->right_codes.end || codes[at] != value;
    }
    if (IsNan(value)) goes_left = node->missing_left;
    node = nodes + node->right + (node->left - node->right) * static_cast<int32_t>(goes_left);
  }
  return node->value;
}

class Predictor : public Margins {
 public:
  virtual void AddTree(const FlatTree& tree) = 0;
};

}  // namespace reproboost
