#include "src/backend/cpu/histograms.h"

#include <algorithm>
#include <mutex>
#include <utility>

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
  void Scan(SimdTarget target, const NodeSearch& node, Range columns) {
    const Split numeric = BestNumericSplit(target, node, columns, best().candidate.gain);
    const Split categorical = BestCategorySplit(target, node, columns);
    const std::scoped_lock lock(mutex_);
    for (const Split& found : {numeric, categorical}) {
      if (found.candidate.Beats(best_.candidate)) best_ = found;
    }
  }

  Split best() {
    const std::scoped_lock lock(mutex_);
    return best_;
  }

 private:
  std::mutex mutex_;
  Split best_{};
};

}  // namespace

Histograms::Histograms(const BinnedTable& table, SimdTarget target, const Context& context)
    : table_(table), target_(target), context_(context), builder_(table, target, context) {}

void Histograms::StartTree(const Grid& grid, TreeLimbs limbs) {
  grid_ = grid;
  limbs_ = limbs;
  jobs_.clear();
  job_of_.clear();
  pool_.SetLength(table_.layout().slots * grid.limbs);
}

void Histograms::Build(std::span<const HistogramBuild> builds,
                       std::span<const RowIndex> row_order) {
  Finish();
  for (const auto& [positions, histogram] : builds) {
    pool_.Allocate(histogram);
    JobFor(histogram).rows = row_order.subspan(positions.begin, positions.size());
  }
}

void Histograms::Subtract(std::span<const HistogramSubtraction> subtractions) {
  for (const auto [parent, child] : subtractions) {
    // Jobs run in any order, so no two may touch one histogram.
    if (job_of_.contains(parent) || JobFor(child).parent) Finish();
    JobFor(child).parent = parent;
    job_of_[parent] = job_of_.at(child);
  }
}

void Histograms::Finish() {
  RunJobs([](HistogramId /*histogram*/, Range /*columns*/) {});
}

std::vector<NodeSplit> Histograms::BestSplits(std::span<const SplitQuery> queries,
                                              const SplitParams& params,
                                              std::span<const ColumnPolicy> policies) {
  const BinLayout& layout = table_.layout();
  std::vector<NodeSearch> nodes;
  std::unordered_multimap<HistogramId, size_t> queries_on;
  for (const SplitQuery& query : queries) {
    JobFor(query.histogram);
    queries_on.emplace(query.histogram, nodes.size());
    nodes.push_back({query.total, pool_.At(query.histogram), layout.slots, layout.columns.data(),
                     policies.data(), query.columns.empty() ? nullptr : query.columns.data(),
                     query.bounds, grid_, params});
  }
  std::vector<Search> searches(queries.size());
  RunJobs([&](HistogramId histogram, Range columns) {
    for (auto [query, end] = queries_on.equal_range(histogram); query != end; ++query) {
      searches[query->second].Scan(target_, nodes[query->second], columns);
    }
  });

  std::vector<NodeSplit> best;
  for (Search& search : searches) best.push_back({search.best()});
  context_.ParallelFor(layout.has_categories ? best.size() : 0,
                       [&](size_t node, size_t /*worker*/) {
                         const Candidate& winner = best[node].candidate;
                         if (winner.gain > 0 && layout.columns[winner.rule.column].is_categorical) {
                           best[node].right_codes = RightCodes(target_, nodes[node], winner.rule);
                         }
                       });
  return best;
}

std::span<LimbSum> Histograms::At(HistogramId histogram) {
  Finish();
  return {pool_.At(histogram), pool_.length()};
}

Histograms::Job& Histograms::JobFor(HistogramId histogram) {
  const auto [place, is_new] = job_of_.try_emplace(histogram, jobs_.size());
  if (is_new) jobs_.push_back({histogram, std::nullopt, std::nullopt});
  return jobs_[place->second];
}

void Histograms::RunJobs(const Visit& visit) {
  if (jobs_.empty()) return;
  std::vector<Job> jobs = std::exchange(jobs_, {});
  job_of_.clear();
  const auto go_on = [&](const Job& job, Range columns) {
    visit(job.histogram, columns);
    if (!job.parent) return;
    SubtractColumns(job, columns);
    visit(*job.parent, columns);
  };

  std::ranges::stable_partition(jobs, [](const Job& job) { return job.rows.has_value(); });
  std::vector<NodeRows> nodes;
  for (const Job& job : jobs) {
    if (job.rows) nodes.push_back({*job.rows, pool_.At(job.histogram)});
  }
  const bool is_cached = std::ranges::all_of(table_.panels(), [&](const Panel& panel) {
    return panel.slots.size() * grid_.limbs <= kCachedSlots;
  });
  builder_.Build(nodes, limbs_, [&](size_t node, const Panel& panel) {
    if (is_cached) go_on(jobs[node], panel.columns);
  });

  const std::span<const Job> rest = std::span(jobs).subspan(is_cached ? nodes.size() : 0);
  const Range all{0, table_.layout().columns.size()};
  const size_t chunk_columns = CeilDiv(all.size(), CeilDiv(table_.layout().slots, kChunkSlots));
  const size_t chunks = all.ChunkCount(chunk_columns);
  context_.ParallelFor(rest.size() * chunks, [&](size_t task, size_t /*worker*/) {
    go_on(rest[task / chunks], all.Chunk(chunk_columns, task % chunks));
  });
}

void Histograms::SubtractColumns(const Job& job, Range columns) {
  const BinLayout& layout = table_.layout();
  const Range slots = layout.SlotsOf(columns);
  for (int limb = 0; limb < grid_.limbs; ++limb) {
    LimbSum* parent = pool_.At(job.parent.value_or(0)) + limb * layout.slots;
    const LimbSum* child = pool_.At(job.histogram) + limb * layout.slots;
    for (size_t slot = slots.begin; slot < slots.end; ++slot) {
      parent[slot] = parent[slot] - child[slot];
    }
  }
}

}  // namespace reproboost::cpu
