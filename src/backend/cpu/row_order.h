#pragma once

#include <span>
#include <vector>

#include "src/backend/cpu/binned_table.h"
#include "src/backend/workspace.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// Which row is at each position. Rows ascend within a node, so reading them walks memory forwards.
class RowOrder {
 public:
  RowOrder(size_t rows, SimdTarget target, const Context& context);

  std::span<const RowIndex> rows() const { return rows_.span({0, rows_.size()}); }

  // Puts these rows back at their own positions.
  void Reset(Range rows);
  std::vector<RowIndex> Partition(std::span<const ParentNode> nodes, const BinnedTable& table);
  void AddLeaves(const BinnedTree& tree, float* margins) const;
  std::vector<uint32_t> LeafOfEachRow(const BinnedTree& tree) const;

 private:
  SimdTarget target_;
  const Context& context_;
  HostBuffer<RowIndex> rows_;
  HostBuffer<RowIndex> left_;  // Each tile's two sides, on their way to their new positions.
  HostBuffer<RowIndex> right_;
  std::vector<HostBuffer<RowIndex>> scratch_;  // By thread.
};

}  // namespace reproboost::cpu
