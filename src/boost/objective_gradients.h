#pragma once

#include <memory>

#include "src/backend/backend.h"
#include "src/boost/params.h"
#include "src/model/model.h"

namespace reproboost {

// A round's gradients from any objective of the engine's.
class ObjectiveGradients {
 public:
  // The references must outlive it.
  ObjectiveGradients(const Params& params, const Dataset& dataset, Backend& backend,
                     const Context& context);

  // For the model's next round. Returns the biases of positions that the one after must use.
  ByPosition<float> Compute(const Model& model, GradientMargins& rows);

 private:
  ByPosition<float> BiasOf(const Model& model) const;

  const Params& params_;
  const Dataset& dataset_;
  std::unique_ptr<QueryRanker> ranker_;
  size_t biased_positions_ = 0;
  std::unique_ptr<RiskSets> risk_sets_;
};

}  // namespace reproboost
