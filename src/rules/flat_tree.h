// A finished tree as back ends run it on raw values, and the way that a value takes through it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/numeric/float_bits.h"
#include "src/rules/bins.h"
#include "src/runtime/range.h"

namespace reproboost {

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
  // With vector leaves: their length, and the values of one node after those of another.
  size_t width = 1;
  std::vector<float> vectors = {};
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
RB_HOST_DEVICE const FlatNode* LeafOf(const FlatNode* nodes, const float* codes, View view,
                                      size_t row) {
  const FlatNode* node = nodes;
  while (node->left >= 0) {
    const bool goes_left = GoesLeft(*node, codes, view.At(row, node->column));
    node = nodes + node->right + (node->left - node->right) * static_cast<int32_t>(goes_left);
  }
  return node;
}

// Bins as values, for a tree whose thresholds are boundaries and whose codes are bins.
template <typename Bins>
struct BinsAsValues {
  Bins table;
  const ColumnBins* columns;

  RB_HOST_DEVICE float At(size_t row, uint32_t column) const {
    const BinIndex code = table.CodeAt(row, column, columns[column]);
    return code == columns[column].bins ? BitCast<float>(0x7FC00000U) : static_cast<float>(code);
  }
};

}  // namespace reproboost
