// From the weights of nodes to what a model's leaves hold.
#pragma once

#include <span>
#include <vector>

#include "src/model/model.h"
#include "src/numeric/fixed_point.h"
#include "src/rules/tree_params.h"

namespace reproboost {

// From its base weight.
void SetLeafValue(TreeNode& node, float eta);
// From its base vector.
void SetLeafVector(Tree& tree, int32_t id, float eta);

// These add the part of the intercept that the model's file cannot store. The second takes one for
// each of the tree's outputs.
void CarryInLeaf(TreeNode& node, float margin);
void CarryInLeaves(Tree& tree, std::span<const float> margins);

// Gives a tree's nodes new vectors, for splits that were found from other gradients. The sums go by
// output and then by node, and those of leaves count. Children must follow their parents.
void FitVectors(Tree& tree, std::span<const Grid> grids, std::vector<std::vector<GradientSum>> sums,
                const TreeParams& params);

}  // namespace reproboost
