// One tree's draws. Each is a hash of what it is for and of a key, never a place in a stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "src/rules/row_sample.h"
#include "src/runtime/bit_set.h"
#include "src/tree/tree_params.h"

namespace reproboost {

struct TreeKey {
  uint64_t round = 0;  // Counted from the model's first, also on a resume.
  uint64_t index = 0;  // Within the round.
};

class Sampler {
 public:
  // The references must outlive the sampler.
  Sampler(const TreeParams& params, std::span<const ColumnPolicy> policies, TreeKey key);

  RowSample Rows() const;
  // Empty if all are drawn.
  BitSet ColumnsFor(int32_t node, size_t depth);

 private:
  enum Purpose : uint64_t { kRows, kTreeColumns, kLevelColumns, kNodeColumns };
  using Columns = std::vector<uint32_t>;

  uint64_t Stream(Purpose purpose, uint64_t instance = 0) const;
  Columns Draw(const Columns& from, float share, uint64_t stream) const;

  const TreeParams& params_;
  std::span<const ColumnPolicy> policies_;
  uint64_t hash_;
  Columns tree_columns_;  // Empty if no columns are sampled.
  std::map<size_t, Columns> level_columns_;
};

}  // namespace reproboost
