#include "src/backend/cpu/histograms.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "src/backend/cpu/category_kernel.h"
#include "src/backend/cpu/split_kernel.h"

namespace reproboost::cpu {
namespace {

// A larger panel has left the cache by the time it is complete, so any thread may as well go on.
constexpr size_t kCachedSlots = size_t{1} << 15;
constexpr size_t kChunkSlots = 8192;

// One node's search, which several threads may carry out.
class Search {
 public:
  Search(SimdTarget target, const NodeSearch& node) : target_(target), node_(node) {}

  void Scan(Range columns) {
    const Split numeric = BestNumericSplit(target_, node_, columns, best().candidate.gain);
    const Split categorical = BestCategorySplit(target_, node_, columns);
    const std::scoped_lock lock(mutex_);
    for (const Split& found : {numeric, categorical}) {
      if (found.candidate.Beats(best_.candidate)) best_ = found;
    }
  }

  // Once all columns have been scanned.
  NodeSplit Result() const {
    const Candidate& winner = best_.candidate;
    if (winner.gain == 0 || !node_.columns[winner.rule.column].is_categorical) return {best_};
    return {best_, RightCodes(target_, node_, winner.rule)};
  }

 private:
  Split best() {
    const std::scoped_lock lock(mutex_);
    return best_;
  }

  SimdTarget target_;
  NodeSearch node_;
  std::mutex mutex_;
  Split best_{};
};

}  // namespace

Histograms::Histograms(const BinnedTable& table, Workers& workers, SimdTarget target,
                       const Context& context)
    : table_(table),
      workers_(workers),
      target_(target),
      context_(context),
      builder_(table, target, context),
      vector_splits_(HostPlace(context, target), table.layout()) {}

void Histograms::SetPolicies(std::span<const ColumnPolicy> policies) {
  policies_.assign(policies.begin(), policies.end());
}

void Histograms::StartTree(std::span<const Grid> grids, TreeLimbs limbs) {
  grids_.assign(grids.begin(), grids.end());
  limbs_ = limbs;
  pool_.SetLength(table_.layout().slots * limbs.count);
}

std::vector<NodeSplit> Histograms::BuildAndSearch(std::span<const HistogramTask> tasks,
                                                  std::span<const SplitQuery> queries,
                                                  const SplitParams& params,
                                                  std::span<const RowIndex> row_order) {
  const BinLayout& layout = table_.layout();
  pool_.Prepare(tasks, queries);
  std::vector<NodeRows> nodes;
  for (const auto& [positions, node, sibling] : tasks) {
    nodes.push_back(
        {row_order.subspan(positions.begin, positions.size()), pool_.At(queries[node].histogram)});
  }
  if (!queries.front().outputs.empty()) {
    BuildOverWorkers(nodes, tasks, queries);
    return vector_splits_.Search(
        tasks, queries, [&](HistogramId id) { return pool_.At(id); }, grids_,
        SearchOf(queries.front(), params));
  }
  std::deque<Search> searches;
  for (const SplitQuery& query : queries) searches.emplace_back(target_, SearchOf(query, params));
  const auto search = [&](const HistogramTask& task, Range columns) {
    searches[task.node].Scan(columns);
    if (!task.sibling) return;
    Subtract(queries[*task.sibling].histogram, queries[task.node].histogram, columns);
    searches[*task.sibling].Scan(columns);
  };

  if (CanSearchWhileBuilding()) {
    builder_.Build(nodes, limbs_,
                   [&](size_t task, const Panel& panel) { search(tasks[task], panel.columns); });
  } else {
    BuildOverWorkers(nodes, tasks, queries);
    const Range all{0, layout.columns.size()};
    const size_t chunk_columns = CeilDiv(all.size(), CeilDiv(layout.slots, kChunkSlots));
    const size_t chunks = all.ChunkCount(chunk_columns);
    context_.ParallelFor(tasks.size() * chunks, [&](size_t index, size_t /*thread*/) {
      search(tasks[index / chunks], all.Chunk(chunk_columns, index % chunks));
    });
  }

  // Only a set of categories is work enough for a thread.
  std::vector<NodeSplit> best(queries.size());
  context_.ParallelForChunks({0, best.size()}, layout.has_categories ? 1 : best.size(),
                             [&](Range some, size_t /*thread*/) {
                               for (size_t node = some.begin; node < some.end; ++node)
                                 best[node] = searches[node].Result();
                             });
  return best;
}

std::vector<LimbSum> Histograms::Read(HistogramId histogram) const {
  return {pool_.At(histogram), pool_.At(histogram) + pool_.length()};
}

void Histograms::BuildOverWorkers(std::span<const NodeRows> nodes,
                                  std::span<const HistogramTask> tasks,
                                  std::span<const SplitQuery> queries) {
  builder_.Build(nodes, limbs_, nullptr);
  AddOtherWorkers(
      tasks, queries, workers_, [&](HistogramId id) { return Read(id); },
      [&](HistogramId id, auto sums) { std::ranges::copy(sums, pool_.At(id)); });
}

NodeSearch Histograms::SearchOf(const SplitQuery& query, const SplitParams& params) const {
  const BinLayout& layout = table_.layout();
  return {query.total,
          pool_.At(query.histogram),
          layout.slots,
          layout.columns.data(),
          policies_.data(),
          query.columns.empty() ? nullptr : query.columns.data(),
          query.bounds,
          grids_.front(),
          params};
}

bool Histograms::CanSearchWhileBuilding() const {
  return workers_.is_alone() && std::ranges::all_of(table_.panels(), [&](const Panel& panel) {
           return panel.slots.size() * limbs_.count <= kCachedSlots;
         });
}

void Histograms::Subtract(HistogramId parent, HistogramId child, Range columns) const {
  const BinLayout& layout = table_.layout();
  const Range slots = layout.SlotsOf(columns);
  for (int limb = 0; limb < limbs_.count; ++limb) {
    LimbSum* from = pool_.At(parent) + limb * layout.slots;
    const LimbSum* less = pool_.At(child) + limb * layout.slots;
    for (size_t slot = slots.begin; slot < slots.end; ++slot) from[slot] = from[slot] - less[slot];
  }
}

}  // namespace reproboost::cpu
