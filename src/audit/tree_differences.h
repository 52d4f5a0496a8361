#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "src/model/model.h"

namespace reproboost {

struct NodeDifference {
  size_t tree;
  size_t round;
  int32_t node;      // As the first model numbers it.
  std::string path;  // From the root, such as "left, right".
  std::string first;
  std::string second;
};

struct TreeDifferences {
  // In the first tree that differs, the node nearest to its root.
  std::optional<NodeDifference> first;
  // For each round of both models, the share of their nodes that have no equal in the same place.
  std::vector<double> share_by_round;
};

TreeDifferences CompareTrees(const Model& first, const Model& second);

}  // namespace reproboost
