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

template <typename Code>
RB_HOST_DEVICE bool GoesLeft(const FlatNode& node, const Code* codes, float value) {
  bool goes_left = value < node.value;
  if (node.is_categorical) {
    const auto code_at = [&](size_t i) { return static_cast<float>(codes[i]); };
    const size_t at =
        PartitionPoint(node.right_codes, [&](size_t i) { return code_at(i) < value; });
    goes_left = at == node.right_codes.end || code_at(at) != value;
  }
  return IsNan(value) ? node.missing_left : goes_left;
}

template <typename View>
RB_HOST_DEVICE float LeafValue(const FlatNode* nodes, const float* codes, View view, size_t row) {
  const FlatNode* node = nodes;
  while (node->left >= 0) {
    const bool goes_left = GoesLeft(*node, codes, view.At(row, node->column));
    node = nodes + node->right + (node->left - node->right) * static_cast<int32_t>(goes_left);
  }
  return node->value;
}

class Predictor : public Margins {
 public:
  // In their order, in one pass over the rows.
  virtual void AddTrees(std::span<const FlatTree> trees) = 0;
};

}  // namespace reproboost
