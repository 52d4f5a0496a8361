// One training's rows, margins, gradients and histograms, kept wherever the back end keeps them.
//
// A workspace sorts, counts, adds and moves rows; it decides nothing. The grower asks for a whole
// level in one call, so a back end may fuse and overlap the steps of it as it likes.
//
// Rows are held in an order in which each node is one range of *positions*. The order within a node
// is the back end's own business, as every sum over it is an integer sum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "src/backend/gradient_margins.h"
#include "src/backend/level.h"
#include "src/backend/tree_explorer.h"
#include "src/data/dataset.h"
#include "src/data/row_keys.h"
#include "src/rules/binned_tree.h"
#include "src/rules/bins.h"
#include "src/rules/interactions.h"
#include "src/rules/split.h"
#include "src/rules/tree_sample.h"

namespace reproboost {

// A binned table that can outlive its workspace. Only the back end that made it knows its form.
class SharedBins {
 public:
  virtual ~SharedBins() = default;
};

class Workspace : public GradientMargins {
 public:
  virtual const BinLayout& layout() const = 0;
  // Null if this back end does not share them.
  virtual std::shared_ptr<const SharedBins> ShareBins() const { return nullptr; }
  // One with the same rows, row keys, margins and gradients, in which another thread can grow and
  // add the trees of other outputs meanwhile. Null if this back end has none.
  virtual std::unique_ptr<Workspace> Fork(const Context& /*of_that_thread*/) { return nullptr; }

  // Before the first search for splits, and before the first tree that samples rows.
  virtual void SetColumnPolicies(std::span<const ColumnPolicy> policies) = 0;
  virtual void MakeRowKeys(std::span<const uint32_t> ranks, QueryOrder order) = 0;
  virtual const uint64_t* RowKeysInPlace() = 0;

  // Once a tree. StartTree rounds the gradients, puts all rows in the root and returns its sum.
  // Rows outside the sample count as zero.
  virtual GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) = 0;
  virtual void AddTree(size_t output, const BinnedTree& latest) = 0;
  // The same for a tree with vector leaves, on the first outputs. The grids have equally many
  // limbs.
  virtual std::vector<GradientSum> StartVectorTree(std::span<const Grid> grids,
                                                   RowSample sample) = 0;
  // As for a ValueTable.
  virtual std::vector<LimbSum> SumByLeaf(const BinnedTree& latest, size_t output, const Grid& grid,
                                         RowSample sample) = 0;

  // No node of the tree that has been started is searched in other columns. Empty stands for all.
  virtual void LimitColumns(const BitSet& /*columns*/) {}

  // Once a tree, and then once a level. Their histograms are of all workers' rows.
  virtual NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) = 0;
  virtual LevelResult SplitLevel(const Level& level, const SplitParams& params) = 0;
  // In place of those two, CountExponents and StartTree. Null if this back end has none.
  virtual std::unique_ptr<TreeExplorer> MakeExplorer(
      const std::optional<Interactions>& /*groups*/) {
    return nullptr;
  }

  // Copies to the host, which growing a tree never needs.
  virtual std::vector<BinIndex> ReadCodes(size_t column) = 0;
  virtual std::vector<LimbSum> ReadHistogram(HistogramId histogram) = 0;  // Limb after limb.
  virtual std::vector<RowIndex> ReadRowOrder(size_t depth) = 0;  // Good for the nodes there.
  virtual std::vector<uint32_t> ReadLeaves(const BinnedTree& latest) = 0;  // By row.
};

}  // namespace reproboost
