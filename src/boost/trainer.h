#pragma once

#include <memory>

#include "src/backend/backend.h"
#include "src/boost/params.h"
#include "src/model/model.h"
#include "src/tree/grower.h"

namespace reproboost {

// The boosting loop, one round at a time.
class Trainer {
 public:
  // Checks the labels, finds the cuts and bins the table. All but `params` must outlive it.
  Trainer(const Params& params, const Dataset& dataset, Backend& backend, const Context& context);

  // After a failure the model holds the rounds before it, and no more can be added.
  void BoostRound();

  const Model& model() const { return model_; }

 private:
  Loss loss_;
  Model model_;
  Cuts cuts_;
  std::unique_ptr<Workspace> workspace_;
  Grower grower_;
  bool failed_ = false;
};

}  // namespace reproboost
