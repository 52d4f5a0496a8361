#pragma once

#include <algorithm>
#include <span>

#include <array>
#include "src/rules/flat_tree.h"
#include "src/runtime/range.h"

namespace reproboost::cpu {

// Calls visit(row, leaf) for these rows. They go down a level at a time, so that no row's step
// waits for another's.
template <typename View, typename Visit>
void ForEachLeaf(const FlatTree& tree, View view, Range rows, Visit visit) {
  constexpr size_t kStrip = 256;
  const FlatNode* nodes = tree.nodes.data();
  std::array<uint32_t, kStrip> ids;
  std::array<uint8_t, kStrip> moving;
  for (size_t index = 0; index < rows.ChunkCount(kStrip); ++index) {
    const Range strip = rows.Chunk(kStrip, index);
    for (size_t i = 0; i < strip.size(); ++i) {
      ids[i] = 0;
      moving[i] = static_cast<uint8_t>(i);
    }
    for (size_t count = nodes[0].left < 0 ? 0 : strip.size(); count > 0;) {
      size_t kept = 0;
      for (const uint8_t i : std::span(moving).first(count)) {
        const FlatNode& node = nodes[ids[i]];
        const bool goes_left =
            GoesLeft(node, tree.codes.data(), view.At(strip.begin + i, node.column));
        ids[i] = node.right + (node.left - node.right) * static_cast<int32_t>(goes_left);
        moving[kept] = i;
        kept += nodes[ids[i]].left < 0 ? 0 : 1;
      }
      count = kept;
    }
    for (size_t i = 0; i < strip.size(); ++i) visit(strip.begin + i, ids[i]);
  }
}

}  // namespace reproboost::cpu
