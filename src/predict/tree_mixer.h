#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "src/backend/gradient_margins.h"
#include "src/model/model.h"
#include "src/predict/starting_margins.h"
#include "src/runtime/context.h"

namespace reproboost {

// The margins of a model whose trees change their weights; see backend/tree_mix.h. They depend on
// the model alone, and not on the way by which it got there.
class TreeMixer {
 public:
  // Gives a tree in the form that the rows run, at a weight of 1.
  using FlatTreeOf = std::function<FlatTree(const Tree&)>;

  // The references must outlive it.
  TreeMixer(const Model& model, const StartingMargins& start, GradientMargins& rows,
            FlatTreeOf flatten, const Context& context);

  // Sets the margins to the model's, less the trees with these indices, which ascend.
  void Mix(std::span<const size_t> dropped);

 private:
  // Of a unit, such that no sum can overflow. It changes seldom.
  int ChooseExponent();
  MixedTree Changed(size_t index, bool is_dropped, int exponent) const;

  const Model& model_;
  const StartingMargins& start_;
  GradientMargins& rows_;
  FlatTreeOf flatten_;
  const Context& context_;
  double bound_ = 0;
  std::optional<int> exponent_;  // Empty if the rows' sums are of no use.
  std::vector<float> weights_;   // As the rows' sums have them.
  std::vector<size_t> dropped_;
};

}  // namespace reproboost
