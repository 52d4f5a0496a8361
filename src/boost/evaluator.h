#pragma once

#include <optional>
#include <vector>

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

  // Of the dataset's rows, in any order.
  uint64_t TableFingerprint() const;

 private:
  std::vector<std::vector<Term>> CheckedTerms() const;
  std::vector<double> ComputeScores();
  Margins& Current();
  std::vector<float> Linked(bool as_class_index);
  // Fills `predictions` in if it needs them, for the next metric to find.
  double Area(const Metric& metric, Curve curve, std::vector<float>& predictions);

  Trainer& trainer_;
  const Dataset& dataset_;
  std::optional<ModelMargins> own_margins_;  // Unless the trainer's serve.
  std::vector<std::vector<Term>> terms_;     // By metric, from the first score on.
  std::vector<double> scores_;
  std::optional<size_t> scored_rounds_;
  bool warned_of_nan_ = false;
};

}  // namespace reproboost
