#include "src/backend/cuda/split_search.h"

#include "src/backend/cuda/threads.h"
#include "src/tree/split_scan.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct SearchJob {
  const NodeHistogram* nodes;
  size_t node_count;
  const ColumnBins* columns;
  size_t column_count;
  size_t slots;
  Grid grid;
  SplitParams params;
};

// Stores the best of the lanes' splits. If none has a gain, all are the same empty split.
__device__ void StoreWarpBest(const Split& own, Split* out) {
  const Candidate best = WarpReduce(
      own.candidate, [](const Candidate& a, const Candidate& b) { return b.Beats(a) ? b : a; });
  const unsigned holders = __ballot_sync(kWholeWarp, !best.Beats(own.candidate));
  if (static_cast<int>(Lane()) == __ffs(static_cast<int>(holders)) - 1) *out = own;
}

// A warp takes one column of one node, and each lane a run of its bins.
template <typename Integer>
__global__ void ScanColumnsKernel(SearchJob job, Split* by_column) {
  using Sum = IntegerPair<Integer>;
  for (size_t task = WarpIndex(); task < job.node_count * job.column_count; task += WarpCount()) {
    const NodeHistogram node = job.nodes[task / job.column_count];
    const auto index = static_cast<uint32_t>(task % job.column_count);
    const ColumnHistogram<Integer> column{node.histogram, job.slots, job.grid.limbs, index,
                                          job.columns[index]};
    const Range all{0, column.bins.bins};
    const Range own_bins = all.Chunk(CeilDiv(all.size(), kWarpSize), Lane());
    const Sum own_sum = column.SumOver(own_bins);
    const Sum through_own = WarpRunningSum(own_sum);
    const Sum total = node.total.As<Integer>();
    const Sum missing = total - FromLane(through_own, kWarpSize - 1);

    const float parent_score = job.params.Score(job.grid.ToReal(total));
    Split best{};
    column.ForEachSplit(own_bins, through_own - own_sum, missing, [&](SplitRule rule, Sum left) {
      const Candidate candidate{
          job.params.Gain(job.grid.ToReal(left), job.grid.ToReal(total - left), parent_score),
          rule};
      if (candidate.Beats(best.candidate)) best = {candidate, left.template As<Int128>()};
    });
    StoreWarpBest(best, &by_column[task]);
  }
}

// A warp takes a node.
__global__ void BestColumnKernel(SearchJob job, const Split* by_column, Split* by_node) {
  for (size_t node = WarpIndex(); node < job.node_count; node += WarpCount()) {
    Split best{};
    for (size_t column = Lane(); column < job.column_count; column += kWarpSize) {
      const Split& split = by_column[node * job.column_count + column];
      if (split.candidate.Beats(best.candidate)) best = split;
    }
    StoreWarpBest(best, &by_node[node]);
  }
}

}  // namespace

std::vector<Split> SplitSearch::Run(std::span<const SplitQuery> queries, Histograms& histograms,
                                    const Grid& grid, const SplitParams& params) {
  std::vector<NodeHistogram> nodes;
  for (const SplitQuery& query : queries) {
    nodes.push_back({query.total, histograms.At(query.histogram)});
  }
  const BinLayout& layout = table_.layout();
  const SearchJob job{.nodes = nodes_.Upload(nodes),
                      .node_count = nodes.size(),
                      .columns = table_.device_columns(),
                      .column_count = layout.columns.size(),
                      .slots = layout.slots,
                      .grid = grid,
                      .params = params};
  const size_t tasks = job.node_count * job.column_count;
  device_.Launch(grid.limbs == 1 ? ScanColumnsKernel<int64_t> : ScanColumnsKernel<Int128>,
                 device_.WarpEach(tasks), job, by_column_.EnsureSize(tasks));
  device_.Launch(BestColumnKernel, device_.WarpEach(nodes.size()), job, by_column_.data(),
                 by_node_.EnsureSize(nodes.size()));
  return Download(by_node_.data(), nodes.size());
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
