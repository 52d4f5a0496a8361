// XGBoost's process_type=update: an existing tree keeps its splits, and is fitted to new gradients.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "src/model/model.h"
#include "src/numeric/fixed_point.h"
#include "src/rules/tree_params.h"
#include "src/runtime/settings.h"
#include "src/tree/constraints.h"

namespace reproboost {

enum class Updater { kRefresh, kPrune };

// From names between commas. Empty if one is neither of those.
std::optional<std::vector<Updater>> ParseUpdaters(std::string_view text);

struct UpdateParams {
  std::vector<Updater> updaters;  // Each tree goes through them in turn.
  bool refreshes_leaves = true;

  // Empty unless process_type is update.
  static std::optional<UpdateParams> Parse(Settings& settings, const Constraints& constraints);
  ParamTexts Texts() const;
};

// Each leaf that these two give a new value also takes `carried`; see CarryInLeaf.

// Rewrites every node's statistics. `sums` has an entry for each node, and those of leaves count.
void Refresh(Tree& tree, std::vector<GradientSum> sums, const Grid& grid, const TreeParams& params,
             bool refreshes_leaves, float carried);

// From the leaves up, undoes each split that gains less than gamma, or lies below max_depth.
void Prune(Tree& tree, const TreeParams& params, float carried);

}  // namespace reproboost
