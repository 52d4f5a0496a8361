#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/histogram_builder.h"
#include "src/backend/cpu/host_place.h"
#include "src/backend/histogram_pool.h"
#include "src/backend/histogram_tasks.h"
#include "src/backend/vector_splits_on.h"
#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// A tree's histograms, and the search for splits in them.
class Histograms {
 public:
  Histograms(const BinnedTable& table, Workers& workers, SimdTarget target, const Context& context);

  void SetPolicies(std::span<const ColumnPolicy> policies);
  // The limbs are filled in before the first search.
  void StartTree(std::span<const Grid> grids, TreeLimbs limbs);

  // Where it can, one thread adds up a part of a histogram, subtracts it and searches both children
  // while that part is in its cache.
  std::vector<NodeSplit> BuildAndSearch(std::span<const HistogramTask> tasks,
                                        std::span<const SplitQuery> queries,
                                        const SplitParams& params,
                                        std::span<const RowIndex> row_order);
  std::vector<LimbSum> Read(HistogramId histogram) const;

 private:
  void BuildOverWorkers(std::span<const NodeRows> nodes, std::span<const HistogramTask> tasks,
                        std::span<const SplitQuery> queries);
  NodeSearch SearchOf(const SplitQuery& query, const SplitParams& params) const;
  bool CanSearchWhileBuilding() const;
  void Subtract(HistogramId parent, HistogramId child, Range columns) const;

  const BinnedTable& table_;
  Workers& workers_;
  SimdTarget target_;
  const Context& context_;
  std::vector<ColumnPolicy> policies_;
  std::vector<Grid> grids_;  // One for each of the tree's outputs.
  TreeLimbs limbs_{};
  HistogramPool<HostBuffer<LimbSum>> pool_;
  HistogramBuilder builder_;
  VectorSplitsOn<HostPlace> vector_splits_;
};

}  // namespace reproboost::cpu
