#include "src/backend/cuda/split_search.h"

#include <algorithm>
#include "src/backend/cuda/warp.h"
#include "src/rules/category_scan.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct SearchJob {
  TaskList<SearchTask> tasks;
  size_t column_count;
  size_t slots;
  const ColumnBins* columns;
  const ColumnPolicy* policies;
  const BitWord* allowed;
  const Grid* grid;
  SplitParams params;
  Split* by_column;

  __device__ NodeSearch Node(size_t index) const {
    const SearchTask& task = tasks[index];
    return {task.total,  task.histogram,
            slots,       columns,
            policies,    allowed == nullptr ? nullptr : allowed + index * WordsFor(column_count),
            task.bounds, *grid,
            params};
  }
};

// Stores the best of the lanes' splits, and gives its candidate to all. If none has a gain, all are
// the same empty split.
__device__ Candidate StoreWarpBest(const Split& own, Split* out) {
  const Candidate best = ReduceToAllLanes(
      own.candidate, [](const Candidate& a, const Candidate& b) { return b.Beats(a) ? b : a; });
  const unsigned holders = __ballot_sync(kWholeWarp, !best.Beats(own.candidate));
  if (static_cast<int>(Lane()) == __ffs(static_cast<int>(holders)) - 1) *out = own;
  return best;
}

__device__ Range RunOfLane(Range bins, unsigned lane) {
  return bins.Chunk(CeilDiv(bins.size(), kWarpSize), lane);
}

// Each lane takes a run of the bins.
template <typename Integer>
__device__ void ScanNumbers(const NodeSearch& node, uint32_t index, Split& best) {
  using Sum = IntegerPair<Integer>;
  const ColumnHistogram<Integer> column = node.Column<Integer>(index);
  const Range own_bins = RunOfLane({0, column.bins.bins}, Lane());
  const Sum own_sum = column.SumOver(own_bins);
  const auto [through_own, present] = SumLanes(own_sum);
  const Sum missing = node.total.As<Integer>() - present;
  const SplitScorer scorer = node.Scorer();
  column.ForEachSplit(own_bins, through_own - own_sum, missing, [&](SplitRule rule, Sum left) {
    node.Try(scorer, rule, rule.ScanStep(), left, best);
  });
}

__device__ uint64_t WarpMin(uint64_t key) {
  return ReduceToAllLanes(key, [](uint64_t a, uint64_t b) { return a < b ? a : b; });
}

// A walk is short, so nothing is sorted. Each lane holds the lowest key left in its run of the
// bins, and when that is taken, the whole warp searches the run for the next.
template <typename Integer>
__device__ void WalkCategories(const CategoryScan<Integer>& scan, Walk walk, Split& best) {
  const auto lowest_above = [&](uint64_t floor, Range bins) {
    uint64_t lowest = ~uint64_t{0};
    for (auto bin = static_cast<BinIndex>(bins.begin); bin < bins.end; ++bin) {
      const uint64_t key = scan.Key(walk, bin);
      if (key > floor && key < lowest) lowest = key;
    }
    return lowest;
  };
  const Range all{0, scan.column().bins.bins};
  uint64_t own_key = lowest_above(0, RunOfLane(all, Lane()));
  typename CategoryScan<Integer>::Walked walked;
  for (uint32_t step = 0; step < scan.WalkLength(); ++step) {
    const uint64_t key = WarpMin(own_key);
    scan.TryStep(walk, step, key, walked, best);
    const unsigned holder = __ffs(static_cast<int>(__ballot_sync(kWholeWarp, own_key == key))) - 1;
    const uint64_t next = WarpMin(lowest_above(key, RunOfLane(RunOfLane(all, holder), Lane())));
    if (Lane() == holder) own_key = next;
  }
}

template <typename Integer>
__device__ void ScanCategories(const NodeSearch& node, uint32_t index, Split& best) {
  const CategoryScan<Integer> scan(node, index);
  if (!scan.IsOneHot()) {
    for (const Walk walk : {Walk::kFromLight, Walk::kFromHeavy}) WalkCategories(scan, walk, best);
    return;
  }
  const Range own_bins = RunOfLane({0, scan.column().bins.bins}, Lane());
  const auto missing =
      node.total.As<Integer>() - ReduceToAllLanes(scan.column().SumOver(own_bins), Plus());
  for (auto bin = static_cast<BinIndex>(own_bins.begin); bin < own_bins.end; ++bin) {
    scan.TryOneHot(bin, missing, best);
  }
}

__device__ void SubtractSibling(const SearchTask& task, const NodeSearch& node, ColumnBins bins) {
  for (int limb = 0; limb < node.grid.limbs; ++limb) {
    const size_t first = limb * node.slots + bins.first_slot;
    for (size_t slot = first + Lane(); slot < first + bins.bins; slot += kWarpSize) {
      task.histogram[slot] = task.histogram[slot] - task.sibling[slot];
    }
  }
  __syncwarp();
}

// A warp takes one column of one node.
template <typename Integer>
__global__ void ScanColumnsKernel(SearchJob job) {
  for (size_t i = WarpIndex(); i < job.tasks.size() * job.column_count; i += WarpCount()) {
    const size_t index = i / job.column_count;
    const NodeSearch node = job.Node(index);
    const auto column = static_cast<uint32_t>(i % job.column_count);
    // Also in a column that is not allowed, as it may be for a child.
    if (job.tasks[index].sibling != nullptr)
      SubtractSibling(job.tasks[index], node, node.columns[column]);
    Split best{};
    if (node.Allows(column)) {
      node.columns[column].is_categorical ? ScanCategories<Integer>(node, column, best)
                                          : ScanNumbers<Integer>(node, column, best);
    }
    StoreWarpBest(best, &job.by_column[i]);
  }
}

__device__ void WriteRightCodes(const NodeSearch& node, SplitRule rule, BitWord* words) {
  static_assert(kWordBits == kWarpSize);
  const BinIndex bins = node.columns[rule.column].bins;
  const CategoryScan<Int128> scan(node, rule.column);
  for (BinIndex code = Lane(); code - Lane() <= bins; code += kWarpSize) {
    const BitWord word = __ballot_sync(kWholeWarp, code <= bins && scan.GoesRight(rule, code));
    if (Lane() == 0) words[code / kWordBits] = word;
  }
}

// A warp takes a node.
__global__ void BestColumnKernel(SearchJob job) {
  for (size_t index = WarpIndex(); index < job.tasks.size(); index += WarpCount()) {
    Split own{};
    for (size_t column = Lane(); column < job.column_count; column += kWarpSize) {
      const Split& split = job.by_column[index * job.column_count + column];
      if (split.candidate.Beats(own.candidate)) own = split;
    }
    const Candidate best = StoreWarpBest(own, job.tasks[index].best);
    if (best.gain > 0 && job.columns[best.rule.column].is_categorical) {
      WriteRightCodes(job.Node(index), best.rule, job.tasks[index].right_codes);
    }
  }
}

size_t CodeWordsOf(ColumnBins bins) { return bins.is_categorical ? WordsFor(bins.bins + 1) : 0; }

}  // namespace

SplitSearch::SplitSearch(const Device& device, const BinnedTable& table)
    : device_(device), table_(table) {
  for (const ColumnBins bins : table.layout().columns)
    code_words_ = std::max(code_words_, CodeWordsOf(bins));
}

void SplitSearch::Reserve(size_t nodes) {
  by_column_.EnsureDefined(nodes * table_.layout().columns.size());
}

void SplitSearch::Run(TaskList<SearchTask> tasks, const BitWord* allowed, const Grid* grid,
                      int limbs, const SplitParams& params) {
  Reserve(tasks.most);
  const BinLayout& layout = table_.layout();
  const SearchJob job{tasks,
                      layout.columns.size(),
                      layout.slots,
                      table_.device_columns(),
                      policies_.data(),
                      allowed,
                      grid,
                      params,
                      by_column_.data()};
  device_.Launch("scan columns",
                 limbs == 1 ? ScanColumnsKernel<int64_t> : ScanColumnsKernel<Int128>,
                 device_.WarpEach(tasks.most * job.column_count), job);
  device_.Launch("choose splits", BestColumnKernel, device_.WarpEach(tasks.most), job);
}

NodeSplit SplitSearch::WithCodes(const Split& split, const BitWord* right_codes) const {
  const ColumnBins bins = table_.layout().columns.at(split.candidate.rule.column);
  return {split, {right_codes, right_codes + (split.candidate.gain > 0 ? CodeWordsOf(bins) : 0)}};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
