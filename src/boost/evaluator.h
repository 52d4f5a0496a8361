#pragma once

#include <optional>
#include <vector>

#include "src/boost/scorer.h"
#include "src/boost/trainer.h"
#include "src/predict/model_margins.h"

namespace reproboost {

// Follows a training on one dataset, at the cost of each new tree.
class Evaluator {
 public:
  // Both must outlive it. The dataset may be the trainer's own.
  Evaluator(Trainer& trainer, const Dataset& dataset);

  // One for each of the parameters' metrics. A round's are computed once.
  const std::vector<double>& Scores();
  // Both go output after output. Predictions are those of XGBoost, so classes under multi:softmax.
  std::vector<float> ReadMargins();
  std::vector<float> Predictions();
  // Those at which a custom objective takes its gradients: without the trees that DART drops next.
  std::vector<float> MarginsToFit();

  // Of the dataset's rows, in any order.
  uint64_t TableFingerprint() const;

 private:
  Margins& Current(std::span<const size_t> dropped = {});

  Trainer& trainer_;
  const Dataset& dataset_;
  std::unique_ptr<ModelMargins> own_margins_;  // Unless the trainer's serve.
  std::unique_ptr<Scorer> scorer_;             // From the first score on.
  std::vector<double> scores_;
  std::optional<size_t> scored_rounds_;
  mutable std::optional<uint64_t> fingerprint_;
};

}  // namespace reproboost
