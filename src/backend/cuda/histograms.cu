#include "src/backend/cuda/histograms.h"

#include <algorithm>
#include <variant>
#include <vector>
#include "src/backend/cuda/shared_sums.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

constexpr int kMaxHistogramThreads = 1024;

struct HistogramJob {
  TaskList<SumTask> tasks;
  const ColumnGroup* groups;
  uint32_t group_count;
  uint32_t limbs;
  const ColumnBins* columns;
  const Limb* gradients;
  size_t rows;
  size_t slots;
  size_t least_share;
  Range page = {};
};

template <typename Cells>
__device__ void SumDirectly(const Cells& cells, const RowRun& run, LimbSum* histogram) {
  cells.ForEach(run, [&](uint32_t place, Limb amount) {
    const SlotIndex slot = cells.SlotOf(place);
    if (slot != kNoSlot) AtomicAdd(&histogram[slot], amount.As<int64_t>());
  });
}

template <typename Cells>
__device__ void SumInSharedMemory(const Cells& cells, uint32_t places, const RowRun& run,
                                  LimbSum* histogram) {
  const SharedHistogram shared(places);
  cells.ForEach(run, [&](uint32_t place, Limb amount) { shared.Add(place, amount); });
  __syncthreads();
  // Two threads take a slot, so that a warp's atomics cover whole sectors.
  for (uint32_t i = threadIdx.x; i < 2 * places; i += blockDim.x) {
    const uint32_t place = cells.PlaceInTurn(i / 2);
    const int64_t sum = shared.Sum(place, i % 2 == 1);
    const SlotIndex slot = sum == 0 ? kNoSlot : cells.SlotOf(place);
    if (slot != kNoSlot) AtomicAdd(i % 2 == 1 ? &histogram[slot].h : &histogram[slot].g, sum);
  }
  __syncthreads();
}

// The tasks' line is gone along once, a *lap*, for each group of columns and each limb. Each block
// takes an equal share of all laps, so the load is even, and few blocks flush any one histogram.
template <typename View>
__global__ void __launch_bounds__(kMaxHistogramThreads)
    HistogramKernel(View view, HistogramJob job) {
  if (job.tasks.size() == 0) return;
  const size_t lap_length = job.tasks.Length();
  const Range all{0, lap_length * job.group_count * job.limbs};
  const size_t share = CeilDiv(all.size(), gridDim.x);
  for (Range own = all.Chunk(share > job.least_share ? share : job.least_share, blockIdx.x);
       own.size() > 0;) {
    const auto lap = static_cast<uint32_t>(own.begin / lap_length);
    const size_t point = own.begin - lap * lap_length;
    const size_t index = job.tasks.IndexAt(point);
    const SumTask task = job.tasks[index];
    const size_t first = point - job.tasks.StartOf(index);
    const size_t length = Least(Least(own.size(), task.end - point), SharedHistogram::kMostRows);
    own.begin += length;
    if (first >= task.count) continue;

    const ColumnGroup group = job.groups[lap % job.group_count];
    const size_t limb = lap / job.group_count;
    const RowRun run{task.rows + first, static_cast<uint32_t>(Least(length, task.count - first)),
                     job.gradients + limb * job.rows, static_cast<RowIndex>(job.page.begin),
                     static_cast<RowIndex>(job.page.size())};
    const auto cells = CellsOf(view, job.columns, group);
    LimbSum* histogram = task.histogram + limb * job.slots;
    if (group.places == 0 || size_t{2} * run.count * group.columns < group.places) {
      SumDirectly(cells, run, histogram);
    } else {
      SumInSharedMemory(cells, group.places, run, histogram);
    }
  }
}

// Up to a warp's width of columns, in whole words.
template <typename Code>
std::vector<ColumnGroup> GroupColumns(DenseBinsView<Code> /*view*/, const BinLayout& layout,
                                      size_t most_places) {
  constexpr size_t kRunCodes = DenseCells<Code>::kRunCodes;
  const Range all{0, layout.columns.size()};
  std::vector<ColumnGroup> groups;
  size_t group_codes = 0;
  for (size_t word = 0; word < all.ChunkCount(kCodesPerWord<Code>); ++word) {
    const Range columns = all.Chunk(kCodesPerWord<Code>, word);
    size_t codes = 0;
    for (size_t column = columns.begin; column < columns.end; ++column) {
      codes = std::max(codes, CeilDiv(layout.columns[column].slots(), kRunCodes) * kRunCodes);
    }
    size_t width = kCodesPerWord<Code> + (groups.empty() ? kWarpSize : groups.back().columns);
    group_codes = std::max(group_codes, codes);
    if (width > kWarpSize || width * group_codes > most_places) {
      groups.push_back({static_cast<uint32_t>(columns.begin), 0, 0});
      width = kCodesPerWord<Code>;
      group_codes = codes;
    }
    groups.back().columns += columns.size();
    groups.back().places = width * group_codes <= most_places ? width * group_codes : 0;
  }
  return groups;
}

std::vector<ColumnGroup> GroupColumns(SparseBinsView /*view*/, const BinLayout& layout,
                                      size_t most_places) {
  return {{0, static_cast<uint32_t>(layout.columns.size()),
           static_cast<uint32_t>(layout.slots <= most_places ? layout.slots : 0)}};
}

}  // namespace

Histograms::Histograms(const Device& device, const BinnedTable& table, size_t rows)
    : device_(device), table_(table), rows_(rows) {
  const size_t budget =
      std::min(device.geometry().histogram_shared_bytes, device.max_shared_bytes());
  const std::vector<ColumnGroup> groups = std::visit(
      [&](auto view) {
        return GroupColumns(view, table.layout(), budget / SharedHistogram::kPlaceBytes);
      },
      table.view());
  groups_.Upload(groups);
  for (const ColumnGroup& group : groups) {
    shared_bytes_ = std::max(shared_bytes_, group.places * SharedHistogram::kPlaceBytes);
  }
}

void Histograms::Sum(TaskList<SumTask> tasks, const Limb* gradients, int limbs) const {
  const LaunchGeometry& geometry = device_.geometry();
  HistogramJob job{.tasks = tasks,
                   .groups = groups_.data(),
                   .group_count = static_cast<uint32_t>(groups_.size()),
                   .limbs = static_cast<uint32_t>(limbs),
                   .columns = table_.device_columns(),
                   .gradients = gradients,
                   .rows = rows_,
                   .slots = table_.layout().slots,
                   .least_share = geometry.histogram_min_rows};
  // No more blocks than run at once: a full one takes all of a multiprocessor's registers.
  const size_t resident =
      device_.multiprocessors() * (kMaxHistogramThreads / geometry.histogram_threads);
  const size_t most_cost =
      tasks.most * SumTask::CostOf(rows_ / tasks.most + 1) * job.group_count * limbs;
  const LaunchShape shape{std::min(resident, CeilDiv(most_cost, job.least_share)),
                          geometry.histogram_threads, shared_bytes_};
  table_.ForEachPage([&]<typename View>(Range page, View view) {
    job.page = page;
    device_.Launch("sum histograms", HistogramKernel<View>, shape, view, job);
  });
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
