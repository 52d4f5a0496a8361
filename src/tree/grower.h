#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "src/backend/workspace.h"
#include "src/data/row_data.h"
#include "src/rules/algorithm.h"
#include "src/rules/tree_params.h"
#include "src/rules/tree_sample.h"
#include "src/runtime/context.h"
#include "src/sketch/cuts.h"
#include "src/tree/constraints.h"
#include "src/tree/frontier.h"
#include "src/tree/grid_chooser.h"
#include "src/tree/tree_writer.h"

namespace reproboost {

// Grows trees from the gradients in a workspace, on any back end. All workers grow the same tree.
class Grower {
 public:
  // The references must outlive the grower.
  Grower(Workspace& workspace, const RowData& data, const Cuts& cuts,
         const Constraints& constraints, std::span<const ColumnPolicy> policies,
         const Algorithm& algorithm, const Context& context);

  // Sampling rows needs their keys to be in the workspace.
  GrownTree Grow(size_t output, const TreeParams& params, TreeKey key = {});
  // One tree with vector leaves, for the first outputs.
  GrownTree GrowVector(size_t outputs, const TreeParams& params, TreeKey key);
  // Fits the vectors of the latest tree anew, to the gradients that the first outputs now have.
  void Refit(GrownTree& latest, size_t outputs, const TreeParams& params, TreeKey key);

 private:
  GrownTree GrowByLevels(size_t output, const TreeParams& params, const TreeSample& sample);
  GrownTree GrowInWorkspace(OpenNode root, TreeWriter& writer, TreeParams params,
                            double root_hessian, size_t planes, const TreeSample& sample);
  TreeWriter WriterFor(std::vector<Grid> grids, const TreeParams& params) const;
  GrownTree WriteExplored(ExploredTree explored, const TreeParams& params);
  // The grow policy's loop. Splitter is a NodeSplitter, SplitsAhead or ExploredSplits.
  template <typename Splitter>
  GrownTree GrowFrom(OpenNode root, Splitter& splitter, Frontier& frontier, TreeWriter& writer,
                     const TreeParams& params);
  BitSet InteractingColumns(const OpenNode& node, const TreeWriter& writer) const;

  Workspace& workspace_;
  Workers& workers_;
  size_t weighted_rows_;
  const Cuts& cuts_;
  std::optional<Interactions> interactions_;
  std::span<const ColumnPolicy> policies_;
  Algorithm algorithm_;
  const Context& context_;
  GridChooser grids_;
  std::unique_ptr<TreeExplorer> explorer_;
};

}  // namespace reproboost
