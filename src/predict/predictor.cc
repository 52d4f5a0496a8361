#include "src/predict/predictor.h"

#include <utility>
#include <vector>

#include "src/objective/recipes.h"
#include "src/predict/served_columns.h"
#include "src/predict/starting_margins.h"
#include "src/predict/stock_intercepts.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// With only what its link needs, as XGBoost may have trained with settings that we would refuse.
Objective ObjectiveOf(const Model& model) {
  ParamTexts texts = {{"objective", model.objective}};
  if (model.objective.starts_with("multi:")) texts.emplace_back("num_class", "2");
  for (const auto& [name, text] : model.objective_settings.values) {
    if (name.ends_with("ile_alpha")) texts.emplace_back(name, text);
  }
  Settings settings(texts);
  return ParseObjective(settings);
}

}  // namespace

Predictor::Predictor(Model model)
    : model_(std::move(model)),
      objective_(ObjectiveOf(model_)),
      intercepts_(StockIntercepts(objective_, model_.base_score)) {}

size_t Predictor::Width(bool as_margins) const {
  return objective_.PredictsClassIndex() && !as_margins ? 1 : model_.outputs();
}

void Predictor::Predict(const Dataset& dataset, PredictionRequest request, Backend& backend,
                        const Context& context, std::span<float> out) const {
  const size_t first = request.rounds.begin;
  const size_t end = request.rounds.end == 0 ? model_.rounds() : request.rounds.end;
  if (first > end || end > model_.rounds()) {
    Reject("iteration_range is from ", first, " up to ", end, ", but the model has ",
           model_.rounds(), " rounds");
  }
  const size_t rows = dataset.rows();
  const size_t width = Width(request.as_margins);
  if (out.size() != rows * width) {
    Reject("there is room for ", out.size(), " predictions, but there are ", rows * width);
  }
  if (rows == 0) return;

  RequireFittingBaseMargins(model_, dataset);
  const ServedColumns columns(model_, dataset, context);
  std::vector<FlatTree> trees;
  for (size_t index = model_.round_starts[first]; index < model_.round_starts[end]; ++index) {
    trees.push_back(columns.Flatten(model_.trees[index]));
  }
  const std::vector<float> margins = backend.Predict(dataset, trees, intercepts_);

  // XGBoost takes the class with the largest margin, where probabilities might round to a tie.
  const bool as_class = objective_.PredictsClassIndex() && !request.as_margins;
  const Link link = request.as_margins || as_class ? Link::kIdentity : objective_.link;
  constexpr size_t kChunkRows = 4096;
  context.ParallelForChunks({0, rows}, kChunkRows, [&](Range chunk, size_t /*thread*/) {
    for (size_t row = chunk.begin; row < chunk.end; ++row) {
      const RowPredictions own(link, &margins[row], rows, model_.outputs());
      for (size_t k = 0; k < width; ++k) {
        out[row * width + k] = as_class ? static_cast<float>(own.Likeliest()) : own[k];
      }
    }
  });
}

}  // namespace reproboost
