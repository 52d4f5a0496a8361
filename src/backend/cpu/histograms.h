#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/histogram_builder.h"
#include "src/backend/histogram_pool.h"
#include "src/backend/workspace.h"
#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// A tree's histograms. Builds and subtractions wait until their results are wanted, so that a
// thread can build a part, subtract it and search both children while it is in its cache.
class Histograms {
 public:
  Histograms(const BinnedTable& table, SimdTarget target, const Context& context);

  // The limbs are filled in before the first build.
  void StartTree(const Grid& grid, TreeLimbs limbs);
  // Call Finish before the order of the rows changes.
  void Build(std::span<const HistogramBuild> builds, std::span<const RowIndex> row_order);
  void Subtract(std::span<const HistogramSubtraction> subtractions);
  void Finish();

  std::vector<NodeSplit> BestSplits(std::span<const SplitQuery> queries, const SplitParams& params,
                                    std::span<const ColumnPolicy> policies);
  std::span<LimbSum> At(HistogramId histogram);

 private:
  // What waits to be done to one histogram, and to its parent's.
  struct Job {
    HistogramId histogram;
    std::optional<std::span<const RowIndex>> rows;  // Unless it is built already.
    std::optional<HistogramId> parent;
  };
  using Visit = std::function<void(HistogramId, Range columns)>;

  Job& JobFor(HistogramId histogram);
  // Does the jobs, and visits all columns of their histograms when they are right.
  void RunJobs(const Visit& visit);
  void SubtractColumns(const Job& job, Range columns);

  const BinnedTable& table_;
  SimdTarget target_;
  const Context& context_;
  Grid grid_;
  TreeLimbs limbs_{};
  HistogramPool<HostBuffer<LimbSum>> pool_;
  HistogramBuilder builder_;
  std::vector<Job> jobs_;
  std::unordered_map<HistogramId, size_t> job_of_;  // Also for a parent.
};

}  // namespace reproboost::cpu
