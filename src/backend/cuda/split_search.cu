#include "src/backend/cuda/split_search.h"

#include <algorithm>

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/warp.h"
#include "src/rules/category_scan.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct SearchJob {
  const NodeSearch* nodes;
  size_t node_count;
  size_t column_count;
};

// Stores the best of the lanes' splits. If none has a gain, all are the same empty split.
__device__ void StoreWarpBest(const Split& own, Split* out) {
  const Candidate best = ReduceToAllLanes(
      own.candidate, [](const Candidate& a, const Candidate& b) { return b.Beats(a) ? b : a; });
  const unsigned holders = __ballot_sync(kWholeWarp, !best.Beats(own.candidate));
  if (static_cast<int>(Lane()) == __ffs(static_cast<int>(holders)) - 1) *out = own;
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
  IntegerPair<Integer> passed{};
  for (uint32_t step = 0; step < scan.WalkLength(); ++step) {
    const uint64_t key = WarpMin(own_key);
    scan.TryStep(walk, step, key, passed, best);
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

// A warp takes one column of one node.
template <typename Integer>
__global__ void ScanColumnsKernel(SearchJob job, Split* by_column) {
  for (size_t task = WarpIndex(); task < job.node_count * job.column_count; task += WarpCount()) {
    const NodeSearch node = job.nodes[task / job.column_count];
    const auto column = static_cast<uint32_t>(task % job.column_count);
    Split best{};
    if (node.Allows(column)) {
      node.columns[column].is_categorical ? ScanCategories<Integer>(node, column, best)
                                          : ScanNumbers<Integer>(node, column, best);
    }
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

// A warp takes one word of one node's set.
__global__ void RightCodesKernel(const NodeSearch* nodes, const Split* splits, size_t node_count,
                                 size_t words, BitWord* sets) {
  static_assert(kWordBits == kWarpSize);
  for (size_t task = WarpIndex(); task < node_count * words; task += WarpCount()) {
    const NodeSearch& node = nodes[task / words];
    const SplitRule rule = splits[task / words].candidate.rule;
    const ColumnBins bins = node.columns[rule.column];
    const auto code = static_cast<BinIndex>(task % words * kWordBits + Lane());
    const bool goes_right = bins.is_categorical && code <= bins.bins &&
                            CategoryScan<Int128>(node, rule.column).GoesRight(rule, code);
    const BitWord word = __ballot_sync(kWholeWarp, goes_right);
    if (Lane() == 0) sets[task] = word;
  }
}

}  // namespace

std::vector<NodeSplit> SplitSearch::Run(std::span<const SplitQuery> queries,
                                        const Histograms& histograms, const Grid& grid,
                                        const SplitParams& params) {
  const BinLayout& layout = table_.layout();
  BitSet sets;
  for (const SplitQuery& query : queries) {
    sets.insert(sets.end(), query.columns.begin(), query.columns.end());
  }
  const BitWord* next_set = allowed_.Upload(sets);
  std::vector<NodeSearch> nodes;
  for (const SplitQuery& query : queries) {
    nodes.push_back({query.total, histograms.At(query.histogram), layout.slots,
                     table_.device_columns(), policies_.data(),
                     query.columns.empty() ? nullptr : next_set, query.bounds, grid, params});
    next_set += query.columns.size();
  }

  const SearchJob job{nodes_.Upload(nodes), nodes.size(), layout.columns.size()};
  const size_t tasks = job.node_count * job.column_count;
  device_.Launch(grid.limbs == 1 ? ScanColumnsKernel<int64_t> : ScanColumnsKernel<Int128>,
                 device_.WarpEach(tasks), job, by_column_.EnsureDefined(tasks));
  device_.Launch(BestColumnKernel, device_.WarpEach(nodes.size()), job, by_column_.data(),
                 by_node_.EnsureDefined(nodes.size()));
  std::vector<NodeSplit> splits;
  for (const Split& split : Download(by_node_.data(), nodes.size())) splits.push_back({split});
  AddRightCodes(splits);
  return splits;
}

void SplitSearch::AddRightCodes(std::span<NodeSplit> splits) {
  const auto words_of = [&](const Split& split) {
    const ColumnBins bins = table_.layout().columns[split.candidate.rule.column];
    return split.candidate.gain > 0 && bins.is_categorical ? WordsFor(bins.bins + 1) : 0;
  };
  size_t words = 0;
  for (const Split& split : splits) words = std::max(words, words_of(split));
  const size_t tasks = splits.size() * words;
  device_.Launch(RightCodesKernel, device_.WarpEach(tasks), nodes_.data(), by_node_.data(),
                 splits.size(), words, right_codes_.EnsureSize(tasks));
  const BitSet sets = Download(right_codes_.data(), tasks);
  for (size_t node = 0; node < splits.size(); ++node) {
    const BitWord* first = sets.data() + node * words;
    splits[node].right_codes.assign(first, first + words_of(splits[node]));
  }
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
