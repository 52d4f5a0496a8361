// DART: a round is fitted without some of the earlier trees, and then shares their weight.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "src/rules/tree_sample.h"
#include "src/runtime/settings.h"

namespace reproboost {

struct Drop {
  std::vector<size_t> trees;  // Ascending.
  float factor = 1;           // For their weights.
  float new_weight = 1;       // Of each of the round's own trees.
};

struct DropoutParams {
  float rate = 0;
  float skip = 0;
  bool drops_one = false;
  bool is_by_weight = false;
  bool normalizes_as_forest = false;

  // Empty if no tree would ever be dropped.
  static std::optional<DropoutParams> Parse(Settings& settings);
  ParamTexts Texts() const;

  // From the trees with these weights, but for the first `kept`.
  Drop Draw(std::span<const float> weights, size_t kept, float eta, const TreeSample& round) const;
};

}  // namespace reproboost
