#include "src/backend/cuda/row_order.h"

#include <array>
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

constexpr unsigned kRowsPerThread = 8;

struct TileCounts {
  uint64_t placed_before;  // As in the task.
  uint32_t own;            // Left rows in the low half, and right rows in the high.
};

// A warp's part of a tile: 32 rows for each item.
struct SortedItems {
  std::array<RowIndex, kRowsPerThread> rows;
  // By item, the lanes whose rows go to each side. A row of another page waits for another launch.
  std::array<unsigned, kRowsPerThread> left;
  std::array<unsigned, kRowsPerThread> right;
  uint32_t counts;
};

template <typename View>
__device__ SortedItems SortItems(View view, Range page, const ColumnBins* columns,
                                 const PartitionTask& task, size_t first) {
  SortedItems items{};
  const SplitRule rule = task.rule;
  const ColumnBins bins = columns[rule.column];
  // All loads of a kind come together, so that their latencies overlap.
  std::array<bool, kRowsPerThread> is_row{};
  std::array<BinIndex, kRowsPerThread> codes{};
  for (unsigned item = 0; item < kRowsPerThread; ++item) {
    const size_t position = first + size_t{item} * kWarpSize + Lane();
    is_row[item] = position < task.rows;
    if (is_row[item]) items.rows[item] = task.from[position];
  }
  for (unsigned item = 0; item < kRowsPerThread; ++item) {
    is_row[item] = is_row[item] && page.Contains(items.rows[item]);
    if (is_row[item]) codes[item] = view.CodeAt(items.rows[item], rule.column, bins);
  }
  for (unsigned item = 0; item < kRowsPerThread; ++item) {
    if (first + size_t{item} * kWarpSize >= task.rows) continue;
    const bool goes_left = rule.GoesLeft(codes[item], bins, task.right_codes);
    items.left[item] = __ballot_sync(kWholeWarp, is_row[item] && goes_left);
    items.right[item] = __ballot_sync(kWholeWarp, is_row[item] && !goes_left);
    items.counts += __popc(items.left[item]) | __popc(items.right[item]) << 16;
  }
  return items;
}

// Left rows fill a node from its front and right rows from its back, so one pass is enough. A block
// numbers its tile's rows in shared memory, and then reserves places for them all at once.
template <typename View>
__global__ void PartitionKernel(View view, Range page, const ColumnBins* columns,
                                TaskList<PartitionTask> tasks) {
  if (tasks.size() == 0 || blockIdx.x >= tasks.Length()) return;
  auto* tile = static_cast<TileCounts*>(SharedMemory());
  if (threadIdx.x == 0) tile->own = 0;
  __syncthreads();
  for (size_t point = blockIdx.x; point < tasks.Length(); point += gridDim.x) {
    const size_t index = tasks.IndexAt(point);
    PartitionTask& task = tasks[index];
    const size_t first_thread = (point - tasks.StartOf(index)) * blockDim.x + threadIdx.x - Lane();
    const SortedItems items = SortItems(view, page, columns, task, first_thread * kRowsPerThread);
    const uint32_t before =
        __shfl_sync(kWholeWarp, Lane() == 0 ? atomicAdd(&tile->own, items.counts) : 0, 0);
    __syncthreads();

    if (threadIdx.x == 0) {
      *tile = {FetchAdd(&task.placed, uint64_t{tile->own >> 16} << 32 | (tile->own & 0xFFFF)), 0};
    }
    __syncthreads();

    RowIndex left = static_cast<RowIndex>(tile->placed_before) + (before & 0xFFFF);
    RowIndex right =
        task.rows - 1 - static_cast<RowIndex>(tile->placed_before >> 32) - (before >> 16);
    RowIndex* to = task.to;
    const unsigned own = 1U << Lane();
    for (unsigned item = 0; item < kRowsPerThread; ++item) {
      if ((items.left[item] & own) != 0)
        to[left + __popc(items.left[item] & (own - 1))] = items.rows[item];
      if ((items.right[item] & own) != 0)
        to[right - __popc(items.right[item] & (own - 1))] = items.rows[item];
      left += __popc(items.left[item]);
      right -= __popc(items.right[item]);
    }
  }
}

}  // namespace

RowOrder::RowOrder(const Device& device, const BinnedTable& table, size_t rows)
    : device_(device), table_(table), even_(device, rows), odd_(device, rows) {}

OrderView RowOrder::view() const {
  return {even_.data(), odd_.data(), size_t{kRowsPerThread} * device_.geometry().block_threads};
}

void RowOrder::Partition(TaskList<PartitionTask> tasks) const {
  const LaunchShape shape =
      device_.BlockEach(size() / view().tile_rows + tasks.most, sizeof(TileCounts));
  table_.ForEachPageByColumn([&]<typename View>(Range page, View view) {
    device_.Launch("partition rows", PartitionKernel<View>, shape, view, page,
                   table_.device_columns(), tasks);
  });
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
