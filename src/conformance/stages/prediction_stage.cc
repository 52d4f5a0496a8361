#include "src/conformance/stages/prediction_stage.h"

#include <utility>
#include <vector>

#include "src/conformance/reference/reference.h"
#include "src/predict/predictor.h"

namespace reproboost {

Outcome ExpectedPrediction(const Problem& problem) {
  const Params& params = problem.params;
  const reference::Margins margins =
      reference::ServedMargins(problem.table, params, problem.ReferenceModel());
  Outcome outcome;
  for (const bool as_margins : {true, false}) {
    for (size_t row = 0; row < problem.table.rows(); ++row) {
      std::vector<float> own;
      for (const std::vector<float>& output : margins) own.push_back(output[row]);
      for (const float value : as_margins ? own : reference::Linked(params.objective, own)) {
        outcome.AddFloat(as_margins ? "margins" : "predictions", value);
      }
    }
  }
  return outcome;
}

Outcome ActualPrediction(const Trial& trial) {
  Model model = trial.problem().ReferenceModel();
  model.objective_settings = trial.problem().params.objective.settings;
  const Predictor predictor(std::move(model));
  const size_t rows = trial.dataset().rows();
  Outcome outcome;
  for (const bool as_margins : {true, false}) {
    const size_t width = predictor.Width(as_margins);
    std::vector<float> all(rows * width);
    predictor.Predict(trial.dataset(), {.as_margins = as_margins}, trial.backend(), trial.context(),
                      all);
    std::vector<std::span<const float>> by_row;
    for (size_t row = 0; row < rows; ++row) by_row.emplace_back(&all[row * width], width);
    for (const std::span<const float> own : trial.Unshuffle(by_row)) {
      for (const float value : own) outcome.AddFloat(as_margins ? "margins" : "predictions", value);
    }
  }
  return outcome;
}

}  // namespace reproboost
