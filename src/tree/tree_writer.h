#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/model/model.h"
#include "src/rules/algorithm.h"
#include "src/rules/binned_tree.h"
#include "src/sketch/cuts.h"
#include "src/tree/open_node.h"

namespace reproboost {

struct GrownTree {
  Tree tree;  // Its categories are in the codes of the cuts.
  BinnedTree binned;
  std::vector<int32_t> written_ids;  // Of the binned nodes in `tree`, where mirroring moves some.
};

// From its base weight.
void SetLeafValue(TreeNode& node, float eta);
// Adds the part of the intercept that the model's file cannot store.
void CarryInLeaf(TreeNode& node, float margin);

// Turns integer sums and bins into the floats and category codes of a model's tree.
class TreeWriter {
 public:
  // The references must outlive the writer.
  TreeWriter(const Cuts& cuts, std::span<const ColumnPolicy> policies, const SplitParams& params,
             const Grid& grid, const Algorithm& algorithm);

  OpenNode AddRoot(size_t rows, GradientSum sum);
  // The children have no positions yet.
  std::array<OpenNode, 2> MakeSplit(const OpenNode& open);
  void MakeLeaf(const OpenNode& open, float eta);

  // The columns that the node's ancestors split on.
  std::vector<uint32_t> PathTo(int32_t id) const;
  size_t leaves() const { return (tree_.nodes.size() + 1) / 2; }
  GrownTree TakeTree();

 private:
  OpenNode AddNode(int32_t parent, size_t depth, GradientSum sum, WeightBounds bounds);
  void WriteCategories(const OpenNode& open);

  const Cuts& cuts_;
  std::span<const ColumnPolicy> policies_;
  const SplitParams& params_;
  Grid grid_;
  const Algorithm& algorithm_;
  Tree tree_;
  BinnedTree binned_;
  // Splits whose children change places at the end, since ties and samples go by their ids.
  std::vector<int32_t> mirrored_;
};

}  // namespace reproboost
