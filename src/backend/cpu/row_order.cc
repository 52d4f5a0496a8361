#include "src/backend/cpu/row_order.h"

#include <algorithm>
#include <numeric>

#include "src/backend/tiles.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kTileRows = 16384;

// Fills `out` with the left rows from its front and the right rows from its back, and counts the
// left. A row is written to both ends, as a branch on its side would mostly be mispredicted.
template <typename View>
size_t Separate(View view, SplitRule rule, ColumnBins bins, std::span<const RowIndex> rows,
                RowIndex* out) {
  size_t left = 0;
  size_t right = rows.size() - 1;
  for (const RowIndex row : rows) {
    const size_t goes_left = rule.GoesLeft(view.CodeAt(row, rule.column, bins), bins) ? 1 : 0;
    out[left] = row;
    out[right] = row;
    left += goes_left;
    right += goes_left - 1;
  }
  return left;
}

}  // namespace

RowOrder::RowOrder(size_t rows, const Context& context)
    : context_(context), rows_(rows), scratch_(rows) {}

void RowOrder::Reset(Range rows) {
  std::iota(rows_.data() + rows.begin, rows_.data() + rows.end, static_cast<RowIndex>(rows.begin));
}

std::vector<RowIndex> RowOrder::Partition(std::span<const NodePartition> nodes,
                                          const BinnedTable& table) {
  const std::vector<Tile> tiles = TilesOf(nodes, kTileRows);
  std::vector<size_t> tile_left(tiles.size());
  context_.ParallelFor(tiles.size(), [&](size_t index, size_t /*worker*/) {
    const Range positions = tiles[index].positions;
    const SplitRule rule = nodes[tiles[index].node].rule;
    tile_left[index] = std::visit(
        [&](auto view) {
          return Separate(view, rule, table.layout().columns[rule.column], rows_.span(positions),
                          &scratch_[positions.begin]);
        },
        table.by_column());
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
    const std::span<const RowIndex> separated = scratch_.span(tile.positions);
    std::ranges::copy(separated.first(tile_left[index]), node_rows + left_before[index]);
    std::ranges::reverse_copy(separated.subspan(tile_left[index]),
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
