#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/compact_kernel.h"
#include "src/backend/cpu/histogram_builder.h"
#include "src/backend/cpu/host_place.h"
#include "src/backend/cpu/kept_histograms.h"
#include "src/backend/cpu/row_order.h"
#include "src/backend/cpu/shared_search.h"
#include "src/backend/histogram_tasks.h"
#include "src/backend/vector_splits_on.h"
#include "src/runtime/context.h"

namespace reproboost::cpu {

// A tree's histograms, and the search for splits in them.
//
// Where it can, one thread adds up a part of a histogram, subtracts it and searches both children
// while that part is in its cache. A small node's sums are then let go: adding up both of its
// children costs less than the trip to memory and back.
class Histograms {
 public:
  Histograms(const BinnedTable& table, const RowOrder& order, Workers& workers, SimdTarget target,
             const Context& context);

  void SetPolicies(std::span<const ColumnPolicy> policies);
  // The limbs are filled in before the first search.
  void StartTree(std::span<const Grid> grids, const TreeLimbs& limbs);
  void LimitColumns(const BitSet& columns) { limbs_.columns = columns; }

  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params);
  // Once the rows have been moved.
  std::vector<NodeSplit> SearchChildren(const Level& level, std::span<const RowIndex> left_rows,
                                        const SplitParams& params);
  // Of a node that has not been split since it was searched.
  std::vector<LimbSum> Read(HistogramId histogram);

 private:
  enum class Form { kKept, kUnkept, kCompact };
  using Searches = std::deque<SharedSearch>;

  // The tasks of a level by their form, with memory for those that need it.
  struct Plan {
    std::vector<HistogramTask> compact;
    std::vector<HistogramTask> full;
    std::vector<NodeToAdd> nodes;  // Of the latter.
  };

  Form FormFor(size_t rows) const;
  Plan PlanFor(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries);
  std::vector<NodeSplit> BuildAndSearch(std::span<const HistogramTask> tasks,
                                        std::span<const SplitQuery> queries,
                                        const SplitParams& params);
  void SearchCompact(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
                     Searches& searches);
  // Calls visit(index, its sums, columns) on parts of these histograms, in parallel.
  void ForEachPart(std::span<LimbSum* const> histograms, const HistogramBuilder::Done& visit) const;
  NodeSearch SearchOf(const SplitQuery& query, const SplitParams& params) const;
  PanelSums SumsOf(const SplitQuery& query, const Panel& panel) const {
    return PanelSums::In(kept_.At(query.histogram), panel, table_.layout());
  }

  const BinnedTable& table_;
  const RowOrder& order_;
  Workers& workers_;
  SimdTarget target_;
  const Context& context_;
  size_t row_values_ = 0;
  size_t widest_panel_ = 0;  // In slots.
  std::vector<ColumnPolicy> policies_;
  std::vector<Grid> grids_;  // One for each of the tree's outputs.
  TreeLimbs limbs_{};
  KeptHistograms kept_;
  std::vector<Range> positions_;  // By id, of the nodes whose sums were let go.
  HistogramBuilder builder_;
  std::vector<CompactHistogram> compact_;  // By thread.
  VectorSplitsOn<HostPlace> vector_splits_;
};

}  // namespace reproboost::cpu
