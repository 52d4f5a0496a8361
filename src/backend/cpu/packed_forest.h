// Trees in a form that a block of rows runs through without a branch.
//
// A *lane* holds one column's values for the block, with the missing ones replaced by a value that
// goes their way: an infinity, which no canonical value is, or for categories a code of their own.
// A column has a lane for each way in which the trees treat it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/rules/flat_tree.h"

namespace reproboost::cpu {

inline constexpr size_t kBlockRows = 64;

struct Lane {
  enum Kind : uint8_t { kMissingLeft, kMissingRight, kCodes };

  uint32_t column;
  Kind kind;

  float Missing() const {
    if (kind == kCodes) return 0;
    return kind == kMissingLeft ? -INFINITY : INFINITY;
  }
  // For a canonical value that is present.
  float Of(float value) const { return value + (kind == kCodes ? 1.0F : 0.0F); }
  void Fill(std::span<const float> values, float* out) const;
  auto operator<=>(const Lane&) const = default;
};

class PackedForest {
 public:
  // The trees must outlive it.
  explicit PackedForest(std::span<const FlatTree> trees);

  // Ascending. Lane i of a block starts at (i + 1) * kBlockRows, after a stretch of zeros.
  std::span<const Lane> lanes() const { return lanes_; }
  // The margins of one output are `stride` from the next one's.
  void AddTo(const float* block, size_t rows, float* margins, size_t stride) const;

 private:
  // A row moves to `left` or to the node after it. A leaf leads to itself.
  struct Node {
    float threshold;
    uint32_t lane_start;
    uint32_t left;
    float value;
  };
  // The codes that go right. The last bit is clear, and stands for all beyond it.
  struct Bits {
    uint32_t first_word = 0;
    uint32_t last = 0;
  };
  struct Packed {
    const FlatTree* tree;
    std::vector<Node> nodes = {};
    std::vector<uint32_t> origins = {};  // Each node's place in `tree`.
    std::vector<Bits> bits = {};         // Empty unless some split is categorical.
    std::vector<uint64_t> words = {0};
    size_t depth = 0;
  };

  Packed Pack(const FlatTree& tree) const;
  static Bits PackCodes(const FlatNode& node, Packed& packed);
  template <bool kHasCategories>
  static void Walk(const Packed& packed, const float* block, size_t rows, uint32_t* ids);

  std::vector<Lane> lanes_;
  std::vector<Packed> trees_;
};

}  // namespace reproboost::cpu
