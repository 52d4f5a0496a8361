#pragma once

#include <cstddef>
#include <span>
#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/tasks.h"
#include "src/rules/split_scan.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Finds each node's best split.
class SplitSearch {
 public:
  SplitSearch(const Device& device, const BinnedTable& table);

  void SetPolicies(std::span<const ColumnPolicy> policies) { policies_.Upload(policies); }
  const ColumnPolicy* policies() const { return policies_.data(); }

  // The room that one node needs for its right codes, and for its set of allowed columns.
  size_t code_words() const { return code_words_; }
  size_t column_words() const { return WordsFor(table_.layout().columns.size()); }
  // What a search takes for each node, beside its histogram.
  size_t BytesPerNode() const { return table_.layout().columns.size() * sizeof(Split); }
  void Reserve(size_t nodes);

  // `allowed` has a set for each task, or is null if all columns are. The grid is on the device.
  void Run(TaskList<SearchTask> tasks, const BitWord* allowed, const Grid* grid, int limbs,
           const SplitParams& params);

  // From what a task has written, on the host.
  NodeSplit WithCodes(const Split& split, const BitWord* right_codes) const;

 private:
  const Device& device_;
  const BinnedTable& table_;
  size_t code_words_ = 0;
  DeviceBuffer<ColumnPolicy> policies_{device_};
  DeviceBuffer<Split> by_column_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
