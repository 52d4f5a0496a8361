#pragma once

#include <array>
#include <string>
#include <string_view>

#include "src/audit/tree_differences.h"
#include "src/model/run_differences.h"

namespace reproboost {

// Why two models differ. Each of these would explain those after it.
enum class Cause { kNone, kData, kParameters, kCuts, kIntercept, kTrees };

std::string_view NameOf(Cause cause);

struct Diff {
  std::array<std::string, 2> digests;
  // Without both manifests, nothing is known of the data or the cuts, nor of most parameters.
  bool has_manifests = false;
  // It may be set though the digests are equal: not every change reaches the trees.
  Cause cause = Cause::kNone;
  Findings findings;
  TreeDifferences trees;
};

Diff Compare(const Model& first, const Model& second, const Sides& sides);

}  // namespace reproboost
