// Predictions from a finished model, ours or stock XGBoost's, with the same bits everywhere.
#pragma once

#include <span>
#include <vector>

#include "src/backend/backend.h"
#include "src/model/model.h"
#include "src/objective/objective.h"

namespace reproboost {

struct PredictionRequest {
  Range rounds = {0, 0};  // As in XGBoost, an end of 0 stands for the model's.
  bool as_margins = false;
};

class Predictor {
 public:
  explicit Predictor(Model model);

  // How many values a row gets.
  size_t Width(bool as_margins) const;
  // Row after row. Safe to call from several threads, each with its own back end.
  void Predict(const Dataset& dataset, PredictionRequest request, Backend& backend,
               const Context& context, std::span<float> out) const;

 private:
  Model model_;
  Objective objective_;
  std::vector<float> intercepts_;
};

}  // namespace reproboost
