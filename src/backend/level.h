// What the grower asks of a workspace for one level of a tree, and what it gets back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/row_data.h"
#include "src/rules/split.h"
#include "src/rules/vector_split.h"
#include "src/runtime/bit_set.h"
#include "src/runtime/range.h"

namespace reproboost {

// The caller numbers histograms, from 0, and memory grows with the highest number used.
using HistogramId = uint32_t;

// A node whose best split is wanted.
struct SplitQuery {
  GradientSum total;
  HistogramId histogram;  // Holds the node's sums afterwards.
  WeightBounds bounds = {};
  BitSet columns = {};  // Those allowed; empty if all are.
  std::vector<OutputNode> outputs =
      {};  // With vector leaves, in place of the total and the bounds.
};

struct NodeSplit : Split {
  BitSet right_codes = {};              // Of a categorical column, that of missing values included.
  std::vector<GradientSum> lefts = {};  // With vector leaves, in place of `left`.
};

// A node to split: its left rows move before its right rows.
struct ParentNode {
  Range positions;
  SplitRule rule;
  std::span<const BitWord> right_codes = {};  // These decide, if there are any.
  // Its sums are in the histogram that its left child names. One child's then follow from the
  // other's by a subtraction.
  bool has_histogram = false;
  size_t depth = 0;
};

struct Level {
  std::vector<ParentNode> parents;
  // Parent i has the children 2 i and 2 i + 1. Empty if they are to stay leaves.
  std::vector<SplitQuery> children = {};
};

struct LevelResult {
  std::vector<RowIndex> left_rows;     // By parent, of this worker's rows.
  std::vector<NodeSplit> splits = {};  // By child.
};

}  // namespace reproboost
