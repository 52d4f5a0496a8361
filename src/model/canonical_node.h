// All of a node that predictions depend on, and nothing else. Digests and diffs both go by it.
#pragma once

#include <cstdint>
#include <vector>

#include "src/model/model.h"

namespace reproboost {

struct CanonicalNode {
  enum Kind : uint64_t { kLeaf, kNumericSplit, kCategorySplit };

  Kind kind;
  uint32_t rank = 0;
  bool missing_left = false;
  std::vector<float> values = {};         // A leaf's, or the one threshold.
  std::vector<Category> categories = {};  // Those that go right, ascending.

  // Floats are compared by their bits.
  bool operator==(const CanonicalNode& other) const;
};

class CanonicalNodes {
 public:
  // The model must outlive this.
  explicit CanonicalNodes(const Model& model);

  CanonicalNode At(const Tree& tree, int32_t id) const;

 private:
  const Schema& schema_;
  std::vector<uint32_t> ranks_;  // Empty if they are the positions.
};

bool HaveSameBits(std::span<const float> first, std::span<const float> second);

}  // namespace reproboost
