#include "src/backend/cpu/packed_forest.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "src/runtime/limits.h"

namespace reproboost::cpu {
namespace {

Lane LaneOf(const FlatNode& node) {
  if (node.is_categorical) return {node.column, Lane::kCodes};
  return {node.column, node.missing_left ? Lane::kMissingLeft : Lane::kMissingRight};
}

}  // namespace

void Lane::Fill(std::span<const float> values, float* out) const {
  const Lane own = *this;
  const float missing = Missing();
  for (size_t i = 0; i < values.size(); ++i)
    out[i] = IsNan(values[i]) ? missing : own.Of(values[i]);
}

PackedForest::PackedForest(std::span<const FlatTree> trees) {
  std::unordered_set<uint64_t> seen;
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) {
      const Lane lane = LaneOf(node);
      if (node.left >= 0 && seen.insert(uint64_t{lane.column} << 2 | lane.kind).second) {
        lanes_.push_back(lane);
      }
    }
  }
  std::ranges::sort(lanes_);
  for (const FlatTree& tree : trees) trees_.push_back(Pack(tree));
}

PackedForest::Packed PackedForest::Pack(const FlatTree& tree) const {
  Packed packed{.tree = &tree, .origins = {0}};
  packed.nodes.reserve(tree.nodes.size());
  if (std::ranges::any_of(tree.nodes, &FlatNode::is_categorical))
    packed.bits.resize(tree.nodes.size());
  for (uint32_t id = 0, level_end = 1; id < packed.origins.size(); ++id) {
    if (id == level_end) {
      ++packed.depth;
      level_end = packed.origins.size();
    }
    const FlatNode& node = tree.nodes[packed.origins[id]];
    if (node.left < 0) {
      packed.nodes.push_back({INFINITY, 0, id, node.value});
      continue;
    }
    // No value is below the lowest float, but for one that stands for missing.
    float threshold = node.value > -FLT_MAX ? node.value : -FLT_MAX;
    if (node.is_categorical) {
      threshold = INFINITY;
      packed.bits[id] = PackCodes(node, packed);
    }
    const auto lane = std::ranges::lower_bound(lanes_, LaneOf(node)) - lanes_.begin();
    packed.nodes.push_back({threshold, static_cast<uint32_t>((lane + 1) * kBlockRows),
                            static_cast<uint32_t>(packed.origins.size()), 0});
    packed.origins.push_back(node.left);
    packed.origins.push_back(node.right);
  }
  return packed;
}

PackedForest::Bits PackedForest::PackCodes(const FlatNode& node, Packed& packed) {
  const auto codes =
      std::span(packed.tree->codes).subspan(node.right_codes.begin, node.right_codes.size());
  const Bits bits{static_cast<uint32_t>(packed.words.size()),
                  codes.empty() ? 1 : static_cast<uint32_t>(codes.back()) + 2};
  packed.words.resize(packed.words.size() + bits.last / 64 + 1);
  uint64_t* words = &packed.words[bits.first_word];
  words[0] = node.missing_left ? 0 : 1;
  for (const float code : codes) {
    const uint32_t bit = static_cast<uint32_t>(code) + 1;
    words[bit / 64] |= uint64_t{1} << (bit % 64);
  }
  return bits;
}

template <bool kHasCategories>
void PackedForest::Walk(const Packed& packed, const float* block, size_t rows, uint32_t* ids) {
  const Node* nodes = packed.nodes.data();
  const Bits* all_bits = packed.bits.data();
  const uint64_t* words = packed.words.data();
  const auto next = [=](uint32_t id, size_t row) {
    const float value = block[nodes[id].lane_start + row];
    uint32_t goes_right = value >= nodes[id].threshold ? 1 : 0;
    if constexpr (kHasCategories) {
      // A numeric split reads a clear bit, whatever this is. fmin and fmax would be calls.
      const float low = value > 0 ? value : 0;
      const auto code =
          static_cast<uint32_t>(low < 2.0F * kMaxCategories ? low : 2.0F * kMaxCategories);
      const uint32_t bit = std::min(code, all_bits[id].last);
      goes_right |= words[all_bits[id].first_word + bit / 64] >> (bit % 64) & 1;
    }
    return nodes[id].left + goes_right;
  };

  // Below these levels most rows may have arrived, so only the others go on.
  constexpr size_t kLevelsForAll = 8;
  const bool is_deep = packed.depth > kLevelsForAll + 2;
  for (size_t row = 0; row < rows; ++row) ids[row] = next(0, row);
  for (size_t level = 1; level < (is_deep ? kLevelsForAll : packed.depth); ++level) {
#pragma GCC unroll 4
    for (size_t row = 0; row < rows; ++row) ids[row] = next(ids[row], row);
  }
  if (!is_deep) return;
  std::array<uint8_t, kBlockRows> moving;
  std::iota(moving.begin(), moving.end(), 0);
  for (size_t count = rows; count > 0;) {
    size_t kept = 0;
    for (const uint8_t row : std::span(moving).first(count)) {
      const uint32_t id = ids[row];
      ids[row] = next(id, row);
      moving[kept] = row;
      kept += ids[row] != id ? 1 : 0;
    }
    count = kept;
  }
}

void PackedForest::AddTo(const float* block, size_t rows, float* margins, size_t stride) const {
  std::array<uint32_t, kBlockRows> ids;
  for (const Packed& packed : trees_) {
    packed.bits.empty() ? Walk<false>(packed, block, rows, ids.data())
                        : Walk<true>(packed, block, rows, ids.data());
    const FlatTree& tree = *packed.tree;
    float* totals = margins + tree.output * stride;
    if (tree.width == 1) {
      for (size_t row = 0; row < rows; ++row) totals[row] += packed.nodes[ids[row]].value;
      continue;
    }
    for (size_t row = 0; row < rows; ++row) {
      const float* leaf = &tree.vectors[packed.origins[ids[row]] * tree.width];
      for (size_t k = 0; k < tree.width; ++k) totals[k * stride + row] += leaf[k];
    }
  }
}

}  // namespace reproboost::cpu
