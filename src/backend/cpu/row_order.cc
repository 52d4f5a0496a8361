#include "src/backend/cpu/row_order.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "src/backend/cpu/partition_kernel.h"
#include "src/backend/tiles.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kFewestTaskRows = 16384;

}  // namespace

RowOrder::RowOrder(size_t rows, SimdTarget target, const Context& context)
    : target_(target),
      context_(context),
      rows_(rows),
      left_(rows),
      right_(rows),
      scratch_(context.threads()) {}

void RowOrder::Reset(Range rows) {
  std::iota(rows_.data() + rows.begin, rows_.data() + rows.end, static_cast<RowIndex>(rows.begin));
}

std::vector<RowIndex> RowOrder::Partition(std::span<const ParentNode> nodes,
                                          const BinnedTable& table) {
  size_t rows = 0;
  for (const ParentNode& node : nodes) rows += node.positions.size();
  const size_t tile_rows = std::max(kFewestTaskRows, rows / (4 * context_.threads() - 3));
  const std::vector<Tile> tiles = TilesOf(nodes, tile_rows);
  const auto is_whole = [&](const Tile& tile) {
    return tile.positions.size() == nodes[tile.node].positions.size();
  };

  // The left rows of a node's first tile go straight to their places.
  const auto is_first = [&](const Tile& tile) {
    return tile.positions.begin == nodes[tile.node].positions.begin;
  };
  std::vector<size_t> tile_left(tiles.size());
  context_.ParallelFor(tiles.size(), [&](size_t index, size_t thread) {
    const Tile& tile = tiles[index];
    const ParentNode& node = nodes[tile.node];
    RowIndex* own = &rows_[tile.positions.begin];
    // A whole node needs nothing of other tiles, so it can use memory that is in the cache.
    if (is_whole(tile)) scratch_[thread].EnsureSize(std::bit_ceil(tile.positions.size()));
    RowIndex* right = is_whole(tile) ? scratch_[thread].data() : &right_[tile.positions.begin];
    tile_left[index] = Separate(
        target_, table.by_column(),
        {node.rule, node.right_codes, table.layout().columns[node.rule.column],
         rows_.span(tile.positions), is_first(tile) ? own : &left_[tile.positions.begin], right});
    if (is_whole(tile)) {
      std::copy_n(right, tile.positions.size() - tile_left[index], own + tile_left[index]);
    }
  });

  std::vector<RowIndex> node_left(nodes.size());
  std::vector<size_t> left_before(tiles.size());
  for (size_t index = 0; index < tiles.size(); ++index) {
    left_before[index] = node_left[tiles[index].node];
    node_left[tiles[index].node] += tile_left[index];
  }

  if (std::ranges::all_of(tiles, is_whole)) return node_left;
  context_.ParallelFor(tiles.size(), [&](size_t index, size_t /*thread*/) {
    const Tile& tile = tiles[index];
    if (is_whole(tile)) return;
    const size_t node_begin = nodes[tile.node].positions.begin;
    const size_t right_before = tile.positions.begin - node_begin - left_before[index];
    RowIndex* node_rows = &rows_[node_begin];
    if (!is_first(tile))
      std::copy_n(&left_[tile.positions.begin], tile_left[index], node_rows + left_before[index]);
    std::copy_n(&right_[tile.positions.begin], tile.positions.size() - tile_left[index],
                node_rows + node_left[tile.node] + right_before);
  });
  return node_left;
}

// Each thread takes a stretch of the margins, so that no two write to one cache line.
void RowOrder::AddLeaves(const BinnedTree& tree, float* margins) const {
  const size_t stretch = std::max(kFewestTaskRows, CeilDiv(rows_.size(), context_.threads()));
  context_.ParallelForChunks({0, rows_.size()}, stretch, [&](Range own, size_t /*thread*/) {
    for (size_t id = 0; id < tree.nodes.size(); ++id) {
      if (!tree.nodes[id].is_leaf()) continue;
      const std::span<const RowIndex> rows = rows_.span(tree.positions[id]);
      const auto first = std::ranges::lower_bound(rows, own.begin);
      const auto last = std::ranges::lower_bound(rows, own.end);
      const float value = tree.nodes[id].value;
      for (const RowIndex row : std::span(first, last)) margins[row] += value;
    }
  });
}

std::vector<uint32_t> RowOrder::LeafOfEachRow(const BinnedTree& tree) const {
  std::vector<uint32_t> leaves(rows_.size());
  for (uint32_t id = 0; id < tree.nodes.size(); ++id) {
    if (!tree.nodes[id].is_leaf()) continue;
    for (const RowIndex row : rows_.span(tree.positions[id])) leaves[row] = id;
  }
  return leaves;
}

}  // namespace reproboost::cpu
