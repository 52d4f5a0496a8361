#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/boost/lanes.h"
#include "src/boost/params.h"
#include "src/tree/grower.h"

namespace reproboost {

// A dataset, cut and binned once, from which trees are grown. The boosting loop drives it, and so
// does XGBoost's through the updater.
class TreeBuilder {
 public:
  using CutAndBin = std::function<std::unique_ptr<Workspace>(Cuts&)>;

  // Keeps the parameters that cannot change between trees. The references must outlive it.
  TreeBuilder(const Params& params, const Dataset& dataset, size_t outputs, Backend& backend,
              const Context& context, const CutAndBin& in_place_of_backend = nullptr);
  TreeBuilder(const TreeBuilder&) = delete;
  TreeBuilder& operator=(const TreeBuilder&) = delete;

  Workspace& workspace() { return *workspace_; }
  const Cuts& cuts() const { return cuts_; }

  // Makes the rows' keys if the tree needs them. Returns whether it samples by gradients.
  bool PrepareSample(const TreeParams& params);

  Lane main_lane() { return {*workspace_, grower_}; }
  // Calls grow(output, lane, params) on each, maybe in parallel. The params differ in no result.
  void ForEachOutput(TreeParams params,
                     const std::function<void(size_t, Lane, const TreeParams&)>& grow);

  // From the output's gradients in the workspace.
  GrownTree Grow(size_t output, const TreeParams& params, TreeKey key) {
    return Grow(output, params, key, main_lane());
  }
  GrownTree Grow(size_t output, const TreeParams& params, TreeKey key, Lane lane);
  // From those of all outputs. If `for_splits` has any, they choose the splits instead.
  GrownTree GrowVector(const TreeParams& params, TreeKey key,
                       std::span<const RowGradients> for_splits);
  // Adds the lane's latest tree, as its leaves are now, to the margins.
  void AddToMargins(GrownTree& latest, Lane lane) const;

 private:
  // Rescales the gradients of so many outputs from the job's first.
  GradientSample SampleByGradients(const GradientJob& job, size_t outputs, const TreeParams& params,
                                   TreeKey key);
  // Puts those that choose the splits first, and returns how many there are.
  size_t Reduce(const GradientJob& job, const TreeParams& params, TreeKey key,
                std::span<const RowGradients> for_splits);

  const RowData& data_;
  size_t outputs_;
  bool samples_by_gradient_;
  bool is_monotone_;
  size_t components_;  // Of a projection; without one, the outputs.
  QueryOrder query_order_;
  std::vector<uint32_t> ranks_;
  std::vector<ColumnPolicy> policies_;  // Before the cuts, so that a bad constraint fails at once.
  Cuts cuts_;
  std::unique_ptr<Workspace> workspace_;
  Grower grower_;
  std::unique_ptr<GradientEditor> editor_;
  std::unique_ptr<Lanes> lanes_;  // Null if outputs take turns.
  bool has_row_keys_ = false;
};

}  // namespace reproboost
