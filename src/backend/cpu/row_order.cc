#include "src/backend/cpu/row_order.h"

#include <algorithm>
#include <numeric>

#include "src/backend/cpu/partition_kernel.h"
#include "src/backend/tiles.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kTileRows = 16384;

}  // namespace

RowOrder::RowOrder(size_t rows, SimdTarget target, const Context& context)
    : target_(target), context_(context), rows_(rows), left_(rows), right_(rows) {}

void RowOrder::Reset(Range rows) {
  std::iota(rows_.data() + rows.begin, rows_.data() + rows.end, static_cast<RowIndex>(rows.begin));
}

std::vector<RowIndex> RowOrder::Partition(std::span<const NodePartition> nodes,
                                          const BinnedTable& table) {
  const std::vector<Tile> tiles = TilesOf(nodes, kTileRows);
  std::vector<size_t> tile_left(tiles.size());
  context_.ParallelFor(tiles.size(), [&](size_t index, size_t /*worker*/) {
    const Range positions = tiles[index].positions;
    const NodePartition& node = nodes[tiles[index].node];
    tile_left[index] =
        Separate(target_, table.by_column(),
                 {node.rule, node.right_codes, table.layout().columns[node.rule.column],
                  rows_.span(positions), &left_[positions.begin], &right_[positions.begin]});
  });

  std::vector<RowIndex> node_left(nodes.size());
  std::vector<size_t> left_before(tiles.size());
  for (size_t index = 0; index < tiles.size(); ++index) {
    left_before[index] = node_left[tiles[index].node];
    node_left[tiles[index].node] += tile_left[index];
  }

  context_.ParallelFor(tiles.size(), [&](size_t index, size_t /*worker*/) {
    const Tile& tile = tiles[index];
    const size_t node_begin = nodes[tile.node].positions.begin;
    const size_t right_before = tile.positions.begin - node_begin - left_before[index];
    RowIndex* node_rows = &rows_[node_begin];
    std::copy_n(&left_[tile.positions.begin], tile_left[index], node_rows + left_before[index]);
    std::copy_n(&right_[tile.positions.begin], tile.positions.size() - tile_left[index],
                node_rows + node_left[tile.node] + right_before);
  });
  return node_left;
}

// Each thread takes a stretch of the margins, so that no two write to one cache line.
void RowOrder::AddLeaves(std::span<const LeafRows> leaves, float* margins) const {
  const size_t stretch = std::max(kTileRows, CeilDiv(rows_.size(), context_.threads()));
  context_.ParallelForChunks({0, rows_.size()}, stretch, [&](Range own, size_t /*worker*/) {
    for (const LeafRows& leaf : leaves) {
      const std::span<const RowIndex> rows = rows_.span(leaf.positions);
      const auto first = std::ranges::lower_bound(rows, own.begin);
      const auto last = std::ranges::lower_bound(rows, own.end);
      const float value = leaf.value;
      for (const RowIndex row : std::span(first, last)) margins[row] += value;
    }
  });
}

}  // namespace reproboost::cpu
