#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/workspace.h"
#include "src/model/model.h"
#include "src/rules/algorithm.h"
#include "src/runtime/context.h"
#include "src/sketch/cuts.h"
#include "src/tree/constraints.h"
#include "src/tree/sampler.h"
#include "src/tree/tree_params.h"

namespace reproboost {

struct GrownTree {
  Tree tree;                     // Its categories are in the codes of the cuts.
  std::vector<LeafRows> leaves;  // Where they lie in the workspace, until the next tree.
  std::vector<int32_t> leaf_ids;
};

// Grows trees from the gradients in a workspace, on any back end. All workers grow the same tree.
class Grower {
 public:
  // The references must outlive the grower.
  Grower(Workspace& workspace, Workers& workers, const Cuts& cuts, const Constraints& constraints,
         std::span<const ColumnPolicy> policies, const Algorithm& algorithm,
         const Context& context);

  // Sampling rows needs their keys to be in the workspace.
  GrownTree Grow(size_t output, const TreeParams& params, TreeKey key = {});

 private:
  Grid ChooseTreeGrid(size_t output);
  [[noreturn]] void RejectGradients(size_t output) const;

  Workspace& workspace_;
  Workers& workers_;
  const Cuts& cuts_;
  const Constraints& constraints_;
  std::span<const ColumnPolicy> policies_;
  Algorithm algorithm_;
  const Context& context_;
  bool warned_of_cap_ = false;
};

}  // namespace reproboost
