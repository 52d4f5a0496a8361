#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "src/rules/tree_sample.h"
#include "src/runtime/bit_set.h"

namespace reproboost {

// Draws one tree's columns on the host.
class Sampler {
 public:
  // The policies must outlive the sampler.
  Sampler(const TreeSample& sample, std::span<const ColumnPolicy> policies);

  // Both are empty if all are drawn.
  BitSet ColumnsForTree() const { return SetOf(tree_columns_); }
  BitSet ColumnsFor(int32_t node, size_t depth);

 private:
  using Columns = std::vector<uint32_t>;

  BitSet SetOf(const Columns& columns) const;
  Columns Draw(const Columns& from, ColumnDraw draw) const;

  TreeSample sample_;
  std::span<const ColumnPolicy> policies_;
  Columns tree_columns_;  // Empty if no columns are sampled.
  std::map<size_t, Columns> level_columns_;
};

}  // namespace reproboost
