#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "src/audit/tree_differences.h"
#include "src/model/run_differences.h"

namespace reproboost {

// Why two models differ. Each of those up to the trees would explain those after it.
enum class Cause {
  kData,
  kParameters,
  kCuts,
  kIntercept,
  kTrees,
  kStatistics,
  kColumns,
  kAttributes
};

std::string_view NameOf(Cause cause);

struct Diff {
  std::array<std::string, 2> digests;
  // Whether XGBoost may answer otherwise from them, which takes in more than the digests do.
  bool differs = false;
  // Without both manifests, nothing is known of the data or the cuts, nor of most parameters.
  bool has_manifests = false;
  // There may be some though the models do not differ: not every change reaches the trees.
  std::map<Cause, Findings> causes = {};
  TreeDifferences trees = {};
};

Diff Compare(const Model& first, const Model& second, const Sides& sides);
// Without the columns and attributes, which the same training may leave otherwise.
Diff CompareTrained(const Model& first, const Model& second, const Sides& sides);

}  // namespace reproboost
