// XGBoost's interaction_constraints, for host and device. Below the root, a node may split on the
// columns of its path, and on those of every group that holds the whole path.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/runtime/range.h"

namespace reproboost {

struct InteractionView {
  size_t groups;
  const size_t* starts;
  const uint32_t* members;

  // A caller with several threads gives each its `first` group, and their number as `stride`.
  // for_path(visit) must call visit(column) on each split above the node.
  template <typename ForPath, typename Allow>
  RB_HOST_DEVICE void ForEachAllowed(ForPath for_path, Allow allow, size_t first = 0,
                                     size_t stride = 1) const {
    if (first == 0) for_path(allow);
    for (size_t group = first; group < groups; group += stride) {
      const Range own{starts[group], starts[group + 1]};
      bool holds_path = true;
      for_path([&](uint32_t column) { holds_path = holds_path && Has(own, column); });
      for (size_t i = own.begin; holds_path && i < own.end; ++i) allow(members[i]);
    }
  }

 private:
  RB_HOST_DEVICE bool Has(Range group, uint32_t column) const {
    const size_t place = PartitionPoint(group, [&](size_t i) { return members[i] < column; });
    return place < group.end && members[place] == column;
  }
};

struct Interactions {
  // Each group ascends.
  explicit Interactions(const std::vector<std::vector<uint32_t>>& groups) {
    for (const std::vector<uint32_t>& group : groups) {
      members.insert(members.end(), group.begin(), group.end());
      starts.push_back(members.size());
    }
  }

  InteractionView view() const { return {starts.size() - 1, starts.data(), members.data()}; }

  std::vector<size_t> starts = {0};
  std::vector<uint32_t> members;
};

}  // namespace reproboost
