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

// Turns integer sums and bins into the floats and category codes of a model's tree.
class TreeWriter {
 public:
  // The references must outlive the writer.
  TreeWriter(const Cuts& cuts, const BinLayout& layout, std::span<const ColumnPolicy> policies,
             const SplitParams& params, std::vector<Grid> grids, const Algorithm& algorithm);

  OpenNode AddRoot(size_t rows, GradientSum sum);
  // Of a tree with vector leaves, which has a sum and a grid for each output.
  OpenNode AddVectorRoot(size_t rows, std::span<const GradientSum> sums);
  // Their depths, sums and bounds, if a node without vectors were split.
  std::array<OpenNode, 2> ChildrenOf(const OpenNode& open) const;
  // The children have no positions yet.
  std::array<OpenNode, 2> MakeSplit(const OpenNode& open);
  void MakeLeaf(const OpenNode& open, float eta);

  // The columns that the node's ancestors split on.
  std::vector<uint32_t> PathTo(int32_t id) const;
  size_t leaves() const { return (tree_.nodes.size() + 1) / 2; }
  GrownTree TakeTree();

 private:
  OpenNode AddNode(int32_t parent, size_t depth);
  // These two set the sums, bounds and weights of an open node's children.
  void Divide(const OpenNode& open, const SplitParams& params, std::array<OpenNode, 2>& children);
  void DivideVectors(const OpenNode& open, const SplitParams& params,
                     std::array<OpenNode, 2>& children);
  void Weigh(const OpenNode& open, const SplitParams& params);
  double HessianOf(std::span<const OutputNode> outputs) const;
  void WriteCategories(const OpenNode& open, const std::array<OpenNode, 2>& children);

  const Cuts& cuts_;
  const BinLayout& layout_;
  std::span<const ColumnPolicy> policies_;
  const SplitParams& params_;
  std::vector<Grid> grids_;
  const Algorithm& algorithm_;
  Tree tree_;
  BinnedTree binned_;
  // Splits whose children change places at the end, since ties and samples go by their ids.
  std::vector<int32_t> mirrored_;
};

}  // namespace reproboost
