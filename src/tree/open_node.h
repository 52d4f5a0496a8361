#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "src/backend/workspace.h"

namespace reproboost {

// A node that is still a leaf, and may yet be split.
struct OpenNode {
  int32_t id = 0;
  size_t depth = 0;
  Range positions;
  GradientSum sum{};
  WeightBounds bounds;
  std::vector<OutputNode> outputs = {};       // With vector leaves, in place of those two.
  NodeSplit split = {};                       // With a gain of zero unless it is worthwhile.
  std::optional<HistogramId> histogram = {};  // Set if it is kept for the children.

  bool WillSplit() const { return split.candidate.gain > 0; }
};

}  // namespace reproboost
