#include "src/backend/cuda/levels.h"

#include <algorithm>
#include <array>

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void ClearKernel(TaskList<SumTask> tasks, size_t length) {
  for (size_t i = ThreadIndex(); i < tasks.size() * length; i += ThreadCount()) {
    tasks[i / length].histogram[i % length] = {};
  }
}

}  // namespace

Levels::Levels(TreeKernels& kernels, Workers& workers)
    : kernels_(kernels),
      device_(kernels.device),
      workers_(workers),
      pool_([this](size_t size) { return DeviceBuffer<LimbSum>(device_, size); }) {}

std::vector<GradientSum> Levels::StartTree(size_t first_output, std::span<const Grid> grids,
                                           RowSample sample) {
  const int limbs = grids.front().limbs;
  grids_.assign(grids.begin(), grids.end());
  planes_ = limbs * static_cast<int>(grids.size());
  pool_.SetLength(kernels_.table.layout().slots * planes_);
  const std::vector<LimbSum> sums = device_.Download(
      kernels_.gradients.Round({first_output, first_output + grids.size()}, grid_.Upload(grids),
                               limbs, sample, kernels_.order.view().At(0)),
      planes_);
  std::vector<GradientSum> totals;
  for (size_t first = 0; first < sums.size(); first += limbs)
    totals.push_back(CombineLimbs(&sums[first], 1, limbs));
  return totals;
}

NodeSplit Levels::SearchRoot(const SplitQuery& root, const SplitParams& params) {
  const std::array tasks = {HistogramTask{{0, kernels_.order.size()}, 0}};
  Sum(tasks, {&root, 1}, std::array<size_t, 1>{});
  return Search(tasks, {&root, 1}, params).front();
}

LevelResult Levels::SplitLevel(const Level& level, const SplitParams& params) {
  LevelResult result{Partition(level.parents)};
  if (level.children.empty()) return result;
  std::vector<size_t> depths;
  for (const ParentNode& parent : level.parents) depths.insert(depths.end(), 2, parent.depth + 1);
  const std::vector<HistogramTask> tasks = TasksFor(level, result.left_rows, workers_);
  Sum(tasks, level.children, depths);
  result.splits = Search(tasks, level.children, params);
  return result;
}

std::vector<LimbSum> Levels::ReadHistogram(HistogramId histogram) const {
  return device_.Download(pool_.At(histogram), pool_.length());
}

std::vector<RowIndex> Levels::Partition(std::span<const ParentNode> parents) {
  BitSet sets;
  for (const ParentNode& node : parents) {
    sets.insert(sets.end(), node.right_codes.begin(), node.right_codes.end());
  }
  const BitWord* next_set = right_codes_.Upload(sets);
  std::vector<PartitionTask> tasks;
  for (const ParentNode& node : parents) {
    const uint64_t before = tasks.empty() ? 0 : tasks.back().end;
    tasks.push_back(kernels_.order.view().TaskFor(node.positions, node.depth, node.rule,
                                                  node.right_codes.empty() ? nullptr : next_set));
    tasks.back().end += before;
    next_set += node.right_codes.size();
  }
  kernels_.order.Partition({partitions_.Upload(tasks), tasks.size()});
  std::vector<RowIndex> left_rows;
  for (const PartitionTask& task : partitions_.Download(tasks.size()))
    left_rows.push_back(task.left_rows());
  return left_rows;
}

void Levels::Sum(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                 std::span<const size_t> depths) {
  pool_.Prepare(tasks, queries);
  std::vector<SumTask> sums;
  for (const auto& [positions, node, sibling] : tasks) {
    sums.push_back({kernels_.order.view().At(depths[node]) + positions.begin,
                    static_cast<RowIndex>(positions.size()), pool_.At(queries[node].histogram),
                    (sums.empty() ? 0 : sums.back().end) + SumTask::CostOf(positions.size())});
  }
  const TaskList<SumTask> list{sums_.Upload(sums), sums.size()};
  device_.Launch("clear histograms", ClearKernel, device_.ThreadEach(sums.size() * pool_.length()),
                 list, pool_.length());
  kernels_.histograms.Sum(list, kernels_.gradients.limbs(), planes_);
  AddOtherWorkers(
      tasks, queries, workers_, [&](HistogramId id) { return ReadHistogram(id); },
      [&](HistogramId id, std::span<const LimbSum> all) { device_.CopyIn(all, pool_.At(id)); });
}

std::vector<NodeSplit> Levels::Search(std::span<const HistogramTask> tasks,
                                      std::span<const SplitQuery> queries,
                                      const SplitParams& params) {
  SplitSearch& search = kernels_.search;
  if (!queries.front().outputs.empty()) {
    NodeSearch common{};
    common.slots = kernels_.table.layout().slots;
    common.columns = kernels_.table.device_columns();
    common.policies = search.policies();
    common.params = params;
    return vector_splits_.Search(
        tasks, queries, [&](HistogramId id) { return pool_.At(id); }, grids_, common);
  }
  const size_t words = search.code_words();
  Split* best = best_.EnsureDefined(queries.size());
  BitWord* codes = right_codes_.Zeros(queries.size() * words);
  std::vector<SearchTask> searches;
  BitSet allowed(queries.size() * search.column_words(), ~BitWord{0});
  for (size_t i = 0; const SplitQuery& query : queries) {
    searches.push_back({query.total, query.bounds, pool_.At(query.histogram), nullptr, best + i,
                        codes + i * words});
    std::ranges::copy(query.columns, &allowed[i++ * search.column_words()]);
  }
  for (const auto& [positions, node, sibling] : tasks) {
    if (sibling) searches[*sibling].sibling = searches[node].histogram;
  }
  search.Run({searches_.Upload(searches), searches.size()}, allowed_.Upload(allowed), grid_.data(),
             planes_, params);

  const BitSet sets = right_codes_.Download(queries.size() * words);
  std::vector<NodeSplit> splits;
  for (const Split& split : best_.Download(queries.size())) {
    splits.push_back(search.WithCodes(split, sets.data() + splits.size() * words));
  }
  return splits;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
