// Scores each round of a repeated training, for its early stopping and its learning curve.
#pragma once

#include <optional>

#include "src/audit/verify.h"
#include "src/boost/evaluator.h"

namespace reproboost {

// One: that which the manifest records, or else the one that is named, or else the objective's.
std::vector<Metric> MetricsToWatch(const Manifest& manifest, const std::string& named,
                                   const Objective& objective);

class ScoreKeeper {
 public:
  // Fills in the result's curves. `evaluation` may be null. All must outlive it.
  ScoreKeeper(Trainer& trainer, const Manifest& manifest, const VerifyInputs& inputs,
              const Dataset* evaluation, Verification& result);

  void AddRound();

 private:
  const VerifyInputs& inputs_;
  bool takes_margins_;
  std::optional<Evaluator> training_;
  std::optional<Evaluator> evaluation_;
  std::vector<double>* training_scores_ = nullptr;
  std::vector<double>* evaluation_scores_ = nullptr;
};

}  // namespace reproboost
