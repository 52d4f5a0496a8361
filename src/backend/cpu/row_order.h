// Which rows each node has.
//
// A row never leaves its *block* of neighbours, in which every node has one run. So a block's part
// of a level needs nothing of the others, and its codes and margins fit in a core's own cache.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/cpu/node_rows.h"
#include "src/backend/workspace.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

class RowOrder {
 public:
  RowOrder(size_t rows, SimdTarget target, const Context& context);

  // Puts all rows in the root.
  void Reset();
  // Of a node that has not been split.
  NodeRows RowsAt(Range positions) const;
  std::vector<RowIndex> Partition(std::span<const ParentNode> nodes, const BinnedTable& table);

  // A leaf of the tree may have been split here.
  void AddLeaves(const BinnedTree& tree, float* margins) const;
  std::vector<uint32_t> LeafOfEachRow(const BinnedTree& tree) const;
  std::vector<RowIndex> RowAtEachPosition() const;

 private:
  using Runs = std::vector<RowRun>;  // Ascending, and none is empty.

  // Calls visit(node, place among its runs, thread) on each run, mostly block by block.
  template <typename Visit>
  void ForEachRun(std::span<const std::span<const RowRun>> nodes, Visit visit) const;
  // Calls visit(run, id of its leaf) on every run.
  template <typename Visit>
  void ForEachInLeaves(const BinnedTree& tree, Visit visit) const;

  SimdTarget target_;
  const Context& context_;
  Range rows_;
  size_t block_rows_;
  HostBuffer<RowOffset> offsets_;
  std::map<size_t, Runs> nodes_;  // Those that have rows and are not split, by first position.
  std::vector<HostBuffer<RowOffset>> scratch_;  // By thread.
};

}  // namespace reproboost::cpu
