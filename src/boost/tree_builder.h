#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/boost/params.h"
#include "src/tree/grower.h"

namespace reproboost {

// A dataset, cut and binned once, from which trees are grown. The boosting loop drives it, and so
// does XGBoost's through the updater.
class TreeBuilder {
 public:
  // Keeps the parameters that cannot change between trees. The references must outlive it.
  TreeBuilder(const Params& params, const Dataset& dataset, size_t outputs, Backend& backend,
              const Context& context);
  TreeBuilder(const TreeBuilder&) = delete;
  TreeBuilder& operator=(const TreeBuilder&) = delete;

  Workspace& workspace() { return *workspace_; }
  const Cuts& cuts() const { return cuts_; }

  // From the output's gradients in the workspace.
  GrownTree Grow(size_t output, const TreeParams& params, TreeKey key);

 private:
  std::vector<uint32_t> ranks_;
  std::vector<ColumnPolicy> policies_;  // Before the cuts, so that a bad constraint fails at once.
  Cuts cuts_;
  std::unique_ptr<Workspace> workspace_;
  Grower grower_;
  bool has_row_keys_ = false;
};

}  // namespace reproboost
