#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>
#include <vector>

#include "src/rules/flat_tree.h"
#include "src/runtime/range.h"

namespace reproboost::cpu {

// Calls visit(row, leaf) for these rows. They go down a level at a time, so that no row's step
// waits for another's.
template <typename View, typename Visit>
void WalkToLeaves(const FlatTree& tree, View view, Range rows, Visit visit) {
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

using ByteBins = BinsAsValues<DenseBinsView<uint8_t>>;

// By masks, since a loop of conditional expressions compiles to branches and is not vectorised.
inline uint8_t Blend(bool is_first, uint8_t first, uint8_t second) {
  return second ^ ((first ^ second) & static_cast<uint8_t>(-static_cast<int>(is_first)));
}

// The same for a small tree on numbers. Each split looks at all rows, which takes a few operations
// for a whole vector of them.
template <typename Visit>
void SweepToLeaves(const FlatTree& tree, ByteBins view, Range rows, Visit visit) {
  std::vector<uint8_t> ids(rows.size());
  for (std::vector<uint8_t> pending = {0}; !pending.empty();) {
    const uint8_t id = pending.back();
    pending.pop_back();
    const FlatNode& node = tree.nodes[id];
    if (node.left < 0) continue;
    const auto left = static_cast<uint8_t>(node.left);
    const auto right = static_cast<uint8_t>(node.right);
    pending.insert(pending.end(), {left, right});

    // A byte holds neither a boundary of 256 nor a code for missing values beside 256 bins.
    const auto top = static_cast<uint8_t>(std::max(node.value - 1, 0.0F));
    const uint8_t of_low = node.value > 0 ? left : right;
    const auto last = static_cast<uint8_t>(std::min<BinIndex>(view.columns[node.column].bins, 255));
    const bool is_last_left = last == view.columns[node.column].bins
                                  ? node.missing_left
                                  : static_cast<float>(last) < node.value;
    const uint8_t of_last = is_last_left ? left : right;
    const uint8_t* codes = view.table.codes + node.column * view.table.column_stride + rows.begin;
    uint8_t* at = ids.data();
    for (size_t i = 0, count = ids.size(); i < count; ++i) {
      const uint8_t by_value = Blend(codes[i] <= top, of_low, right);
      at[i] = Blend(at[i] == id, Blend(codes[i] == last, of_last, by_value), at[i]);
    }
  }
  for (size_t i = 0; i < rows.size(); ++i) visit(rows.begin + i, ids[i]);
}

template <typename View, typename Visit>
void ForEachLeaf(const FlatTree& tree, View view, Range rows, Visit visit) {
  if constexpr (std::is_same_v<View, ByteBins>) {
    if (tree.nodes.size() <= 256 && view.table.row_stride == 1 &&
        std::ranges::none_of(tree.nodes, &FlatNode::is_categorical)) {
      return SweepToLeaves(tree, view, rows, visit);
    }
  }
  WalkToLeaves(tree, view, rows, visit);
}

}  // namespace reproboost::cpu
