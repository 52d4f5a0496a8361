#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/margins.h"
#include "src/backend/tree_mix.h"
#include "src/objective/loss.h"
#include "src/rules/grid_rule.h"

namespace reproboost {

struct RowGradients {
  std::vector<float> g;
  std::vector<float> h;
};

// Margins, and the gradients at them, to which a tree can be fitted.
class GradientMargins : public Margins {
 public:
  // Once a round: gradients come from a loss and a column of labels, or from outside.
  virtual void ComputeGradients(const Loss& loss, size_t output, size_t target) = 0;
  virtual void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) = 0;

  // In the back end's memory, for its row passes.
  virtual GradientJob JobFor(size_t output, size_t target) = 0;

  // The first adds to each row's units, or starts them again. The second adds those to the margins.
  // A workspace takes trees that have been put on its bins.
  virtual void MixTrees(std::span<const MixedTree> trees, bool restarts) = 0;
  virtual void AddMix(int exponent) = 0;

  // Once a tree, of this worker's rows.
  virtual ExponentVotes CountExponents(size_t output) = 0;

  // A copy to the host, which fitting a tree never needs.
  virtual RowGradients ReadGradients(size_t output) = 0;
};

}  // namespace reproboost
