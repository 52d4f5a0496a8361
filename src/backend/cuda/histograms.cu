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
  Range page = {};  // Other rows wait for another launch.
};

// A dense group's cells. In shared memory, slots lie bin by bin with the columns side by side, so
// that each column of a full group has a memory bank to itself.
template <typename Code>
class DenseCells {
 public:
  __device__ DenseCells(DenseBinsView<Code> view, const HistogramJob& job, ColumnGroup group)
      : view_(view), job_(job), group_(group), words_(CeilDiv(group.columns, kPerWord)) {}

  __device__ SlotIndex SlotOf(uint32_t place) const {
    const uint32_t width = words_ * kPerWord;
    return job_.columns[group_.first_column + place % width].first_slot + place / width;
  }

  // Calls add(place, gradient). A thread keeps to one word of each row. Threads on neighbouring
  // rows take its codes in different orders, so at each step a warp's lanes are in different
  // columns.
  template <typename Add>
  __device__ void ForEach(Range positions, const Limb* gradients, Add add) const {
    const uint32_t row_step = blockDim.x / words_;
    const uint32_t own_row = threadIdx.x / words_;
    if (own_row >= row_step) return;
    const uint32_t word = threadIdx.x % words_;
    std::array<uint32_t, kPerWord> columns{};  // Within the group.
    std::array<BinIndex, kPerWord> bins{};
    for (uint32_t step = 0; step < kPerWord; ++step) {
      columns[step] = word * kPerWord + (step + own_row) % kPerWord;
      if (columns[step] < group_.columns) {
        bins[step] = job_.columns[group_.first_column + columns[step]].bins;
      }
    }
    const Code* own_codes = view_.codes + group_.first_column + size_t{word} * kPerWord;

    // Several rows are loaded before any is added, so that their latencies overlap.
    constexpr uint32_t kRowsInFlight = 4;
    for (size_t first = positions.begin + own_row; first < positions.end;
         first += size_t{kRowsInFlight} * row_step) {
      std::array<CodeWord, kRowsInFlight> codes{};
      std::array<Limb, kRowsInFlight> limbs{};
      for (uint32_t i = 0; i < kRowsInFlight; ++i) {
        const size_t position = first + size_t{i} * row_step;
        const RowIndex row = job_.order[position < positions.end ? position : first];
        if (!job_.page.Contains(row)) continue;
        codes[i] = *reinterpret_cast<const CodeWord*>(own_codes + row * view_.row_stride);
        limbs[i] = gradients[row];
      }
      for (uint32_t i = 0; i < kRowsInFlight; ++i) {
        if (first + size_t{i} * row_step >= positions.end || limbs[i].IsZero()) continue;
        for (uint32_t step = 0; step < kPerWord; ++step) {
          const auto code =
              static_cast<Code>(codes[i] >> (columns[step] % kPerWord * 8 * sizeof(Code)));
          // The sums of missing values come from a subtraction, so they are not added.
          if (code < bins[step]) add(code * words_ * kPerWord + columns[step], limbs[i]);
        }
      }
    }
  }

 private:
  static constexpr uint32_t kPerWord = kCodesPerWord<Code>;

  DenseBinsView<Code> view_;
  const HistogramJob& job_;
  ColumnGroup group_;
  uint32_t words_;
};

// There is only one group, of all columns, and its places are the slots.
struct SparseCells {
  SparseBinsView view;
  const HistogramJob& job;

  __device__ static SlotIndex SlotOf(uint32_t place) { return place; }

  // A warp takes a row.
  template <typename Add>
  __device__ void ForEach(Range positions, const Limb* gradients, Add add) const {
    for (size_t position = positions.begin + threadIdx.x / kWarpSize; position < positions.end;
         position += blockDim.x / kWarpSize) {
      const RowIndex row = job.order[position];
      if (!job.page.Contains(row)) continue;
      const Range entries = view.Entries(row);
      const Limb limb = gradients[row];
      for (size_t entry = entries.begin + Lane(); entry < entries.end; entry += kWarpSize) {
        add(view.slots[entry], limb);
      }
    }
  }
};

template <typename Code>
__device__ DenseCells<Code> CellsOf(DenseBinsView<Code> view, const HistogramJob& job,
                                    ColumnGroup group) {
  return {view, job, group};
}

__device__ SparseCells CellsOf(SparseBinsView view, const HistogramJob& job,
                               ColumnGroup /*group*/) {
  return {view, job};
}

template <typename View>
__global__ void __launch_bounds__(kMaxHistogramThreads)
    HistogramKernel(View view, HistogramJob job) {
  for (size_t task = blockIdx.x; task < job.tasks; task += gridDim.x) {
    const ColumnGroup group = job.groups[task % job.group_count];
    const size_t limb = task / job.group_count % job.limbs;
    const Tile tile = job.tiles[task / job.group_count / job.limbs];
    const Limb* gradients = job.gradients + limb * job.rows;
    LimbSum* histogram = job.histograms[tile.node] + limb * job.slots;
    const auto cells = CellsOf(view, job, group);

    if (group.shared_slots == 0) {
      cells.ForEach(tile.positions, gradients, [&](uint32_t place, Limb amount) {
        AtomicAdd(&histogram[cells.SlotOf(place)], amount.As<int64_t>());
      });
    } else {
      const SharedPairs shared(group.shared_slots);
      cells.ForEach(tile.positions, gradients, [&](uint32_t place, Limb amount) {
        shared.AddG(place, amount.g);
        shared.AddH(place, amount.h);
      });
      shared.AddTo([&](uint32_t place) { return &histogram[cells.SlotOf(place)]; });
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

// Up to a warp's width of columns, in whole words.
template <typename Code>
std::vector<ColumnGroup> GroupColumns(DenseBinsView<Code> /*view*/, const BinLayout& layout,
                                      size_t shared_slots) {
  const Range all{0, layout.columns.size()};
  std::vector<ColumnGroup> groups;
  size_t group_bins = 0;
  for (size_t word = 0; word < all.ChunkCount(kCodesPerWord<Code>); ++word) {
    const Range columns = all.Chunk(kCodesPerWord<Code>, word);
    size_t bins = 0;
    for (size_t column = columns.begin; column < columns.end; ++column) {
      bins = std::max<size_t>(bins, layout.columns[column].bins);
    }
    size_t width = kCodesPerWord<Code> + (groups.empty() ? kWarpSize : groups.back().columns);
    group_bins = std::max(group_bins, bins);
    if (width > kWarpSize || width * group_bins > shared_slots) {
      groups.push_back({static_cast<uint32_t>(columns.begin), 0, 0});
      width = kCodesPerWord<Code>;
      group_bins = bins;
    }
    groups.back().columns += columns.size();
    groups.back().shared_slots = width * group_bins <= shared_slots ? width * group_bins : 0;
  }
  return groups;
}

std::vector<ColumnGroup> GroupColumns(SparseBinsView /*view*/, const BinLayout& layout,
                                      size_t shared_slots) {
  return {{0, static_cast<uint32_t>(layout.columns.size()),
           static_cast<uint32_t>(layout.slots <= shared_slots ? layout.slots : 0)}};
}

}  // namespace

Histograms::Histograms(const Device& device, const BinnedTable& table, Workers& workers)
    : device_(device), table_(table), workers_(workers) {
  const LaunchGeometry& geometry = device.geometry();
  const size_t budget = std::min(geometry.histogram_shared_bytes, device.max_shared_bytes());
  const std::vector<ColumnGroup> groups = std::visit(
      [&](auto view) { return GroupColumns(view, table.layout(), budget / SharedPairs::Bytes(1)); },
      table.view());
  groups_.Upload(groups);
  for (const ColumnGroup& group : groups) {
    shared_bytes_ = std::max(shared_bytes_, SharedPairs::Bytes(group.shared_slots));
  }
}

void Histograms::StartTree(const Grid& grid) {
  limbs_ = grid.limbs;
  pool_.SetLength(table_.layout().slots * grid.limbs);
}

void Histograms::Build(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                       const RowOrder& order, const Limb* limbs) {
  pool_.Prepare(tasks, queries);
  AddRows(tasks, queries, order, limbs);
  AddOtherWorkers(
      tasks, queries, workers_, [&](HistogramId id) { return Read(id); },
      [&](HistogramId id, auto sums) { DeviceBuffer<LimbSum>::CopyToDevice(sums, At(id)); });
  Subtract(tasks, queries);
}

// A few tasks for each multiprocessor: enough to even out, and few flushes of shared memory.
size_t Histograms::TileRows(std::span<const HistogramTask> tasks) const {
  constexpr size_t kTasksPerMultiprocessor = 4;
  size_t rows = 0;
  for (const HistogramTask& task : tasks) rows += task.positions.size();
  const size_t tiles =
      CeilDiv(kTasksPerMultiprocessor * device_.multiprocessors(), groups_.size() * limbs_);
  return std::max(device_.geometry().histogram_min_rows, CeilDiv(rows, tiles));
}

void Histograms::AddRows(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                         const RowOrder& order, const Limb* limbs) {
  std::vector<LimbSum*> histograms;
  for (const HistogramTask& task : tasks) histograms.push_back(At(queries[task.node].histogram));
  device_.Launch(ClearKernel, device_.ThreadEach(tasks.size() * length()),
                 histograms_.Upload(histograms), tasks.size(), length());

  const std::vector<Tile> tiles = TilesOf(tasks, TileRows(tasks));
  HistogramJob job{.tiles = tiles_.Upload(tiles),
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
  table_.ForEachPage([&]<typename View>(Range page, View view) {
    job.page = page;
    device_.Launch(HistogramKernel<View>, shape, view, job);
  });
}

void Histograms::Subtract(std::span<const HistogramTask> tasks,
                          std::span<const SplitQuery> queries) {
  std::vector<LimbSum*> pairs;
  for (const auto& [positions, node, sibling] : tasks) {
    if (!sibling) continue;
    pairs.insert(pairs.end(), {At(queries[*sibling].histogram), At(queries[node].histogram)});
  }
  const size_t count = pairs.size() / 2;
  device_.Launch(SubtractKernel, device_.ThreadEach(count * length()), histograms_.Upload(pairs),
                 count, length());
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
