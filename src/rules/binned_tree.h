// A tree as it was grown: on bins, and with the grower's ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/rules/split.h"
#include "src/runtime/bit_set.h"

namespace reproboost {

struct BinnedNode {
  SplitRule rule{};
  uint32_t left = 0;        // The right child follows it. 0 for a leaf.
  uint32_t first_word = 0;  // Of a categorical split's right codes.
  float value = 0;          // Of a leaf.

  RB_HOST_DEVICE bool is_leaf() const { return left == 0; }
};

struct BinnedTree {
  std::vector<BinnedNode> nodes;
  BitSet right_codes = {};
  // By node. For a back end that was asked for each level, and so has each leaf's rows together.
  std::vector<Range> positions = {};
};

// In host or device memory.
struct BinnedTreeView {
  const BinnedNode* nodes;
  const BitWord* right_codes;
  const ColumnBins* columns;

  template <typename Bins>
  RB_HOST_DEVICE uint32_t LeafOf(const Bins& table, size_t row) const {
    uint32_t id = 0;
    while (!nodes[id].is_leaf()) {
      const BinnedNode node = nodes[id];
      const ColumnBins bins = columns[node.rule.column];
      const bool goes_left =
          node.rule.GoesLeft(table.CodeAt(row, node.rule.column, bins), bins,
                             bins.is_categorical ? right_codes + node.first_word : nullptr);
      id = node.left + (goes_left ? 0 : 1);
    }
    return id;
  }
};

}  // namespace reproboost
