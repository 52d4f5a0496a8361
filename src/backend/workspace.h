// One training's rows, margins, gradients and histograms, kept wherever the back end keeps them.
//
// A workspace sorts, counts, adds and moves rows; it decides nothing. The grower calls it once per
// step and level, with all the level's nodes.
//
// Rows are held in an order in which each node is one range of *positions*. The order within a node
// is the back end's own business, as every sum over it is an integer sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/bins.h"
#include "src/backend/margins.h"
#include "src/data/dataset.h"
#include "src/numeric/grid_rule.h"
#include "src/objective/loss.h"
#include "src/tree/row_sample.h"
#include "src/tree/split.h"

namespace reproboost {

// The caller numbers histograms, from 0, and memory grows with the highest number used.
using HistogramId = uint32_t;

struct HistogramBuild {
  Range positions;
  HistogramId histogram;
};

// Turns the parent's histogram into that of the child's sibling.
struct HistogramSubtraction {
  HistogramId parent;
  HistogramId child;
};

struct SplitQuery {
  GradientSum total;
  HistogramId histogram;
  WeightBounds bounds = {};
  BitSet columns = {};  // Those allowed; empty if all are.
};

struct NodeSplit : Split {
  BitSet right_codes = {};  // Of a categorical column, that of missing values included.
};

struct NodePartition {
  Range positions;
  SplitRule rule;
  std::span<const BitWord> right_codes = {};  // These decide, if there are any.
};

struct LeafRows {
  Range positions;
  float value;
};

struct RowGradients {
  std::vector<float> g;
  std::vector<float> h;
};

class Workspace : public Margins {
 public:
  virtual const BinLayout& layout() const = 0;

  // Before the first search for splits, and before the first tree that samples rows.
  virtual void SetColumnPolicies(std::span<const ColumnPolicy> policies) = 0;
  virtual void SetRowKeys(std::span<const uint64_t> keys) = 0;

  // Once a round: gradients come from a loss and a column of labels, or from outside.
  virtual void ComputeGradients(const Loss& loss, size_t output, size_t target) = 0;
  virtual void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) = 0;

  // Once a tree. StartTree rounds the gradients, puts all rows in the root and returns its sum.
  // Rows outside the sample count as zero.
  virtual ExponentVotes CountExponents(size_t output) = 0;
  virtual GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) = 0;
  virtual void AddLeaves(size_t output, std::span<const LeafRows> leaves) = 0;

  // Once a level.
  virtual void BuildHistograms(std::span<const HistogramBuild> builds) = 0;
  virtual void SubtractHistograms(std::span<const HistogramSubtraction> subtractions) = 0;
  virtual std::vector<NodeSplit> BestSplits(std::span<const SplitQuery> queries,
                                            const SplitParams& params) = 0;
  // Moves each node's left rows before its right rows, and returns how many went left.
  virtual std::vector<RowIndex> Partition(std::span<const NodePartition> nodes) = 0;

  // For adding other workers' sums. Limb after limb.
  virtual std::vector<LimbSum> ReadHistogram(HistogramId histogram) = 0;
  virtual void SetHistogram(HistogramId histogram, std::span<const LimbSum> sums) = 0;

  // Copies to the host, which growing a tree never needs.
  virtual std::vector<BinIndex> ReadCodes(size_t column) = 0;
  virtual RowGradients ReadGradients(size_t output) = 0;
  virtual std::vector<RowIndex> ReadRowOrder() = 0;
};

}  // namespace reproboost
