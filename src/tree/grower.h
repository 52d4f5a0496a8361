#pragma once

#include <cstddef>

#include "src/backend/workspace.h"
#include "src/model/model.h"
#include "src/runtime/context.h"
#include "src/sketch/cuts.h"
#include "src/tree/tree_params.h"

namespace reproboost {

// Grows trees level by level from the gradients in a workspace, on any back end.
class Grower {
 public:
  // The references must outlive the grower.
  Grower(Workspace& workspace, size_t rows, const Cuts& cuts, const TreeParams& params,
         const Context& context);

  // Also adds the tree's leaves to the output's margins.
  Tree Grow(size_t output);

 private:
  Grid ChooseTreeGrid(size_t output);
  [[noreturn]] void RejectGradients(size_t output) const;

  Workspace& workspace_;
  size_t rows_;
  const Cuts& cuts_;
  TreeParams params_;
  const Context& context_;
  bool warned_of_cap_ = false;
};

}  // namespace reproboost
