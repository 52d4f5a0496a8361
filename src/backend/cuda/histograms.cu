#include "src/backend/cuda/histograms.h"

#include <algorithm>
#include <array>
#include <variant>

#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

constexpr int kMaxHistogramThreads = 1024;

// A block's task is one limb of one tile of rows, for one group of columns.
struct HistogramJob {
  const Tile* tiles;
  size_t tasks;
  const ColumnGroup* groups;
  size_t group_count;
  int limbs;
  const ColumnBins* columns;
  const RowIndex* order;
  const Limb* gradients;
  size_t rows;
  LimbSum* const* histograms;  // By node.
  size_t slots;
};

// Calls add(slot within the group, gradient) for each cell of a task. A thread keeps to one column
// and a warp spans the columns, so its lanes read neighbouring codes and add to different slots.
template <typename Code, typename Add>
__device__ void ForEachCell(DenseBinsView<Code> view, const HistogramJob& job, Range positions,
                            ColumnGroup group, const Limb* gradients, Add add) {
  const unsigned row_step = blockDim.x / group.columns;
  if (threadIdx.x >= row_step * group.columns) return;
  const uint32_t column = group.first_column + threadIdx.x % group.columns;
  const ColumnBins bins = job.columns[column];
  const SlotIndex first_slot = bins.first_slot - group.first_slot;

  // Several rows are loaded before any is added, so that their latencies overlap.
  constexpr unsigned kRowsInFlight = 4;
  for (size_t first = positions.begin + threadIdx.x / group.columns; first < positions.end;
       first += size_t{kRowsInFlight} * row_step) {
    std::array<BinIndex, kRowsInFlight> codes{};
    std::array<Limb, kRowsInFlight> limbs{};
    for (unsigned i = 0; i < kRowsInFlight; ++i) {
      const size_t position = first + size_t{i} * row_step;
      const RowIndex row = job.order[position < positions.end ? position : first];
      codes[i] = view.CodeAt(row, column, bins);
      limbs[i] = gradients[row];
    }
    for (unsigned i = 0; i < kRowsInFlight; ++i) {
      // The sums of missing values come from a subtraction, so they are not added.
      if (first + size_t{i} * row_step < positions.end && codes[i] < bins.bins) {
        add(first_slot + codes[i], limbs[i]);
      }
    }
  }
}

// A warp takes a row. There is only one group, of all columns.
template <typename Add>
__device__ void ForEachCell(SparseBinsView view, const HistogramJob& job, Range positions,
                            ColumnGroup /*group*/, const Limb* gradients, Add add) {
  for (size_t position = positions.begin + threadIdx.x / kWarpSize; position < positions.end;
       position += blockDim.x / kWarpSize) {
    const RowIndex row = job.order[position];
    const Range entries = view.Entries(row);
    const Limb limb = gradients[row];
    for (size_t entry = entries.begin + Lane(); entry < entries.end; entry += kWarpSize) {
      add(view.slots[entry], limb);
    }
  }
}

template <typename View>
__global__ void __launch_bounds__(kMaxHistogramThreads)
    HistogramKernel(View view, HistogramJob job) {
  for (size_t task = blockIdx.x; task < job.tasks; task += gridDim.x) {
    const ColumnGroup group = job.groups[task % job.group_count];
    const size_t limb = task / job.group_count % job.limbs;
    const Tile tile = job.tiles[task / job.group_count / job.limbs];
    const Limb* gradients = job.gradients + limb * job.rows;
    LimbSum* histogram = job.histograms[tile.node] + limb * job.slots + group.first_slot;

    if (group.shared_slots == 0) {
      ForEachCell(view, job, tile.positions, group, gradients, [=](SlotIndex slot, Limb amount) {
        AtomicAdd(&histogram[slot], amount.As<int64_t>());
      });
    } else {
      const SharedPairs shared(group.shared_slots);
      ForEachCell(view, job, tile.positions, group, gradients, [=](SlotIndex slot, Limb amount) {
        shared.AddG(slot, amount.g);
        shared.AddH(slot, amount.h);
      });
      shared.AddTo(histogram);
    }
  }
}

__global__ void ClearKernel(LimbSum* const* histograms, size_t count, size_t length) {
  for (size_t i = ThreadIndex(); i < count * length; i += ThreadCount()) {
    histograms[i / length][i % length] = {};
  }
}

// `pairs` holds each parent and then its child.
__global__ void SubtractKernel(LimbSum* const* pairs, size_t count, size_t length) {
  for (size_t i = ThreadIndex(); i < count * length; i += ThreadCount()) {
    LimbSum* const* pair = pairs + 2 * (i / length);
    pair[0][i % length] = pair[0][i % length] - pair[1][i % length];
  }
}

std::vector<ColumnGroup> GroupColumns(const BinLayout& layout, size_t shared_slots,
                                      unsigned threads) {
  const bool is_sparse = layout.storage == BinStorage::kSparse;
  std::vector<ColumnGroup> groups;
  for (uint32_t column = 0; column < layout.columns.size(); ++column) {
    const ColumnBins bins = layout.columns[column];
    const bool fits = !groups.empty() && groups.back().columns < threads &&
                      size_t{groups.back().shared_slots} + bins.slots() <= shared_slots;
    if (groups.empty() || (!is_sparse && !fits)) groups.push_back({column, 0, bins.first_slot, 0});
    ++groups.back().columns;
    groups.back().shared_slots += bins.slots();
  }
  for (ColumnGroup& group : groups) {
    if (group.shared_slots > shared_slots) group.shared_slots = 0;
  }
  return groups;
}

}  // namespace

Histograms::Histograms(const Device& device, const BinnedTable& table)
    : device_(device), table_(table) {
  const LaunchGeometry& geometry = device.geometry();
  const size_t budget = std::min(geometry.histogram_shared_bytes, device.max_shared_bytes());
  const std::vector<ColumnGroup> groups =
      GroupColumns(table.layout(), budget / SharedPairs::Bytes(1), geometry.histogram_threads);
  groups_.Upload(groups);
  for (const ColumnGroup& group : groups) {
    shared_bytes_ = std::max(shared_bytes_, SharedPairs::Bytes(group.shared_slots));
  }
}

void Histograms::StartTree(const Grid& grid) {
  limbs_ = grid.limbs;
  pool_.SetLength(table_.layout().slots * grid.limbs);
}

// A few tasks for each multiprocessor: enough to even out, and few flushes of shared memory.
size_t Histograms::TileRows(std::span<const HistogramBuild> builds) const {
  constexpr size_t kTasksPerMultiprocessor = 4;
  size_t rows = 0;
  for (const HistogramBuild& build : builds) rows += build.positions.size();
  const size_t tiles =
      CeilDiv(kTasksPerMultiprocessor * device_.multiprocessors(), groups_.size() * limbs_);
  return std::max(device_.geometry().histogram_min_rows, CeilDiv(rows, tiles));
}

void Histograms::Build(std::span<const HistogramBuild> builds, const RowOrder& order,
                       const Limb* limbs) {
  std::vector<LimbSum*> histograms;
  for (const HistogramBuild& build : builds) histograms.push_back(pool_.Allocate(build.histogram));
  device_.Launch(ClearKernel, device_.ThreadEach(builds.size() * length()),
                 histograms_.Upload(histograms), builds.size(), length());

  const std::vector<Tile> tiles = TilesOf(builds, TileRows(builds));
  const HistogramJob job{.tiles = tiles_.Upload(tiles),
                         .tasks = tiles.size() * limbs_ * groups_.size(),
                         .groups = groups_.data(),
                         .group_count = groups_.size(),
                         .limbs = limbs_,
                         .columns = table_.device_columns(),
                         .order = order.rows(),
                         .gradients = limbs,
                         .rows = order.size(),
                         .histograms = histograms_.data(),
                         .slots = table_.layout().slots};
  const LaunchShape shape{job.tasks, device_.geometry().histogram_threads, shared_bytes_};
  std::visit([&](auto view) { device_.Launch(HistogramKernel<decltype(view)>, shape, view, job); },
             table_.view());
}

void Histograms::Subtract(std::span<const HistogramSubtraction> subtractions) {
  std::vector<LimbSum*> pairs;
  for (const auto& [parent, child] : subtractions) {
    pairs.insert(pairs.end(), {pool_.At(parent), pool_.At(child)});
  }
  device_.Launch(SubtractKernel, device_.ThreadEach(subtractions.size() * length()),
                 histograms_.Upload(pairs), subtractions.size(), length());
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
