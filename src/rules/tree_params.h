// The parameters of one tree, and the limits on its growth. For host and device.
#pragma once

#include <cstddef>
#include <cstdint>

#include "src/rules/split.h"
#include "src/runtime/settings.h"

namespace reproboost {

enum class GrowPolicy { kDepthwise, kLossguide };

// These may change between rounds.
struct TreeParams {
  SplitParams split;
  float eta = 0.3F;
  float gamma = 0;
  size_t max_depth = 6;  // 0 for no limit, as with the next.
  size_t max_leaves = 0;
  GrowPolicy policy = GrowPolicy::kDepthwise;

  int64_t seed = 0;
  float subsample = 1;
  float colsample_bytree = 1;
  float colsample_bylevel = 1;
  float colsample_bynode = 1;

  // Beyond this, histograms are built again instead of kept for subtraction. Changes no result.
  size_t histogram_bytes = size_t{512} << 20;

  RB_HOST_DEVICE bool MaySplitAt(size_t depth) const { return max_depth == 0 || depth < max_depth; }
  RB_HOST_DEVICE bool MayAddLeafTo(size_t leaves) const {
    return max_leaves == 0 || leaves < max_leaves;
  }
  RB_HOST_DEVICE bool IsWorthwhile(float gain) const { return gain > 1e-6F && gain >= gamma; }
  // Whether pruning undoes a split whose children are leaves at this depth.
  RB_HOST_DEVICE bool Prunes(float gain, size_t depth) const {
    return gain < gamma || !MaySplitAt(depth - 1);
  }
  // Whether to look for the splits of new nodes at this depth, which make this many leaves.
  RB_HOST_DEVICE bool MaySplitAgain(size_t depth, size_t leaves) const {
    return MaySplitAt(depth) && MayAddLeafTo(leaves);
  }

  // Changes those that the settings name.
  void Update(Settings& settings);
  ParamTexts Texts() const;
};

// Under lossguide the leaf with the highest splits next: by its gain, and then by the lower id.
RB_HOST_DEVICE uint64_t LeafPriority(float gain, uint32_t id) {
  return uint64_t{OrderedKey(gain)} << 32 | ~id;
}

}  // namespace reproboost
