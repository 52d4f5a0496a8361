#include "src/backend/cuda/row_order.h"

#include <array>
#include <variant>

#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

constexpr unsigned kRowsPerThread = 8;

struct TileList {
  const Tile* tiles;
  size_t count;
};

struct PartitionJob {
  TileList list;
  const DevicePartition* nodes;
  const ColumnBins* columns;
  const RowIndex* rows;
  RowIndex* out;
  RowIndex* placed_left;  // For each node, how many rows have been given a place so far.
  RowIndex* placed_right;
};

struct TileCounts {
  RowIndex left;
  RowIndex right;
};

// Numbers the lanes that have `wanted` set, from *counter on, with one atomic for the whole warp.
__device__ RowIndex TakeNumber(bool wanted, RowIndex* counter) {
  const unsigned lanes = __ballot_sync(kWholeWarp, wanted);
  const RowIndex first = Lane() == 0 ? atomicAdd(counter, static_cast<RowIndex>(__popc(lanes))) : 0;
  return __shfl_sync(kWholeWarp, first, 0) + __popc(lanes & ((1U << Lane()) - 1));
}

// Left rows fill a node from its front and right rows from its back, so one pass is enough. A block
// numbers its tile's rows in shared memory, and then reserves places for them all at once.
template <typename View>
__global__ void PartitionKernel(View view, Range page, PartitionJob job) {
  auto* counts = static_cast<TileCounts*>(SharedMemory());
  for (size_t index = blockIdx.x; index < job.list.count; index += gridDim.x) {
    const Tile tile = job.list.tiles[index];
    const DevicePartition node = job.nodes[tile.node];
    const ColumnBins bins = job.columns[node.rule.column];
    const auto position_of = [&](unsigned item) {
      return tile.positions.begin + size_t{item} * blockDim.x + threadIdx.x;
    };
    if (threadIdx.x == 0) *counts = {0, 0};
    __syncthreads();

    std::array<RowIndex, kRowsPerThread> rows{};
    // A row of another page is neither, and is placed by another launch.
    std::array<bool, kRowsPerThread> left{};
    std::array<bool, kRowsPerThread> right{};
    for (unsigned item = 0; item < kRowsPerThread; ++item) {
      if (position_of(item) >= tile.positions.end) continue;
      rows[item] = job.rows[position_of(item)];
      if (!page.Contains(rows[item])) continue;
      const BinIndex code = view.CodeAt(rows[item], node.rule.column, bins);
      left[item] = node.rule.GoesLeft(code, bins, node.right_codes);
      right[item] = !left[item];
    }
    std::array<RowIndex, kRowsPerThread> numbers{};
    for (unsigned item = 0; item < kRowsPerThread; ++item) {
      const size_t position = position_of(item);
      if (position - Lane() >= tile.positions.end) continue;  // The whole warp has no rows.
      const RowIndex as_left = TakeNumber(left[item], &counts->left);
      const RowIndex as_right = TakeNumber(right[item], &counts->right);
      numbers[item] = left[item] ? as_left : as_right;
    }
    __syncthreads();

    if (threadIdx.x == 0) {
      *counts = {atomicAdd(&job.placed_left[tile.node], counts->left),
                 atomicAdd(&job.placed_right[tile.node], counts->right)};
    }
    __syncthreads();

    for (unsigned item = 0; item < kRowsPerThread; ++item) {
      if (!left[item] && !right[item]) continue;
      const size_t place = left[item] ? node.positions.begin + counts->left + numbers[item]
                                      : node.positions.end - 1 - counts->right - numbers[item];
      job.out[place] = rows[item];
    }
    __syncthreads();
  }
}

// Calls visit(node, position) once for each position in the tiles.
template <typename Visit>
__device__ void ForEachPosition(TileList list, Visit visit) {
  for (size_t index = blockIdx.x; index < list.count; index += gridDim.x) {
    const Tile tile = list.tiles[index];
    for (size_t position = tile.positions.begin + threadIdx.x; position < tile.positions.end;
         position += blockDim.x) {
      visit(tile.node, position);
    }
  }
}

__global__ void CopyTilesKernel(TileList list, const RowIndex* from, RowIndex* to) {
  ForEachPosition(list, [=](size_t /*node*/, size_t position) { to[position] = from[position]; });
}

// A row is in one leaf only, so no two threads add to the same margin.
__global__ void AddLeavesKernel(TileList list, const LeafRows* leaves, const RowIndex* rows,
                                float* margins) {
  ForEachPosition(
      list, [=](size_t leaf, size_t position) { margins[rows[position]] += leaves[leaf].value; });
}

__global__ void ResetKernel(RowIndex* rows, size_t count) {
  for (size_t row = ThreadIndex(); row < count; row += ThreadCount()) {
    rows[row] = static_cast<RowIndex>(row);
  }
}

}  // namespace

RowOrder::RowOrder(const Device& device, size_t rows)
    : device_(device), rows_(rows), scratch_(rows) {}

size_t RowOrder::TileRows() const {
  return size_t{kRowsPerThread} * device_.geometry().block_threads;
}

void RowOrder::Reset() {
  device_.Launch(ResetKernel, device_.ThreadEach(size()), rows_.data(), size());
}

const DevicePartition* RowOrder::Upload(std::span<const ParentNode> nodes) {
  BitSet sets;
  for (const ParentNode& node : nodes) {
    sets.insert(sets.end(), node.right_codes.begin(), node.right_codes.end());
  }
  const BitWord* next_set = right_codes_.Upload(sets);
  std::vector<DevicePartition> copies;
  for (const ParentNode& node : nodes) {
    copies.push_back({node.positions, node.rule, node.right_codes.empty() ? nullptr : next_set});
    next_set += node.right_codes.size();
  }
  return nodes_.Upload(copies);
}

std::vector<RowIndex> RowOrder::Partition(std::span<const ParentNode> nodes,
                                          const BinnedTable& table) {
  const std::vector<Tile> tiles = TilesOf(nodes, TileRows());
  const TileList list{tiles_.Upload(tiles), tiles.size()};
  RowIndex* placed = placed_.Zeros(2 * nodes.size());
  const PartitionJob job{
      list,   Upload(nodes),        table.device_columns(), rows_.data(), scratch_.data(),
      placed, placed + nodes.size()};
  table.ForEachPage([&]<typename View>(Range page, View view) {
    device_.Launch(PartitionKernel<View>, device_.BlockEach(list.count, sizeof(TileCounts)), view,
                   page, job);
  });
  device_.Launch(CopyTilesKernel, device_.BlockEach(list.count), list, scratch_.data(),
                 rows_.data());
  return Download(placed, nodes.size());
}

void RowOrder::AddLeaves(std::span<const LeafRows> leaves, float* margins) {
  const std::vector<Tile> tiles = TilesOf(leaves, TileRows());
  device_.Launch(AddLeavesKernel, device_.BlockEach(tiles.size()),
                 TileList{tiles_.Upload(tiles), tiles.size()}, leaves_.Upload(leaves), rows_.data(),
                 margins);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
