#pragma once

#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/histogram_kernel.h"
#include "src/backend/histogram_pool.h"

namespace reproboost::cpu {

// A tree's histograms, and how the work on them is shared among threads.
class Histograms {
 public:
  Histograms(const BinnedTable& table, SimdTarget target, const Context& context);

  void StartTree(const Grid& grid);
  // `limbs` holds limb 0 of all rows, then limb 1, and so on.
  void Build(std::span<const HistogramBuild> builds, std::span<const RowIndex> row_order,
             const Limb* limbs);
  void Subtract(std::span<const HistogramSubtraction> subtractions);
  std::vector<NodeSplit> BestSplits(std::span<const SplitQuery> queries, const SplitParams& params,
                                    std::span<const ColumnPolicy> policies);
  std::span<LimbSum> At(HistogramId histogram) { return {pool_.At(histogram), pool_.length()}; }

 private:
  struct Worker {
    HistogramScratch scratch;
    HostBuffer<LimbSum> partial;
  };

  void AddRows(std::span<const HistogramBuild> builds, std::span<const RowIndex> row_order,
               const Limb* limbs, bool starts_empty);

  const BinnedTable& table_;
  SimdTarget target_;
  const Context& context_;
  Grid grid_;
  HistogramPool<HostBuffer<LimbSum>> pool_;
  std::vector<Worker> workers_;
};

}  // namespace reproboost::cpu
