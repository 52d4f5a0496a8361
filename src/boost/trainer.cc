#include "src/boost/trainer.h"

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

template <typename ChosenLoss>
Model EmptyModel(const ChosenLoss& loss, const Params& params, const Dataset& dataset) {
  if (dataset.labels().empty()) Reject("the training data has no label");
  const Targets targets{dataset.labels(), dataset.weights()};
  loss.CheckLabels(targets);

  Model model;
  model.objective = ChosenLoss::kName;
  model.objective_settings = loss.Settings();
  model.features = dataset.columns();
  model.classes = std::is_same_v<ChosenLoss, Softmax> ? loss.outputs() : 0;
  model.base_score_is_fitted = params.base_score.empty();
  model.base_score = model.base_score_is_fitted ? loss.FitBaseScore(targets) : params.base_score;
  model.base_score.resize(loss.outputs(), model.base_score.front());
  model.feature_names = dataset.feature_names();
  model.feature_types = dataset.feature_types();
  return model;
}

// From the intercepts as the model file stores them, so that a saved model tells the whole story.
std::vector<float> StartingMargins(const Loss& loss, const Model& model) {
  std::vector<float> margins;
  for (const float score : model.base_score) {
    margins.push_back(std::visit([&](const auto& chosen) { return chosen.MarginOf(score); }, loss));
  }
  return margins;
}

}  // namespace

Trainer::Trainer(const Params& params, const Dataset& dataset, Backend& backend,
                 const Context& context)
    : loss_(params.loss),
      model_(
          std::visit([&](const auto& loss) { return EmptyModel(loss, params, dataset); }, loss_)),
      cuts_(ComputeCuts(dataset, params.max_bin, backend)),
      workspace_(backend.Bin(dataset, cuts_, OutputsOf(loss_))),
      grower_(*workspace_, dataset.rows(), cuts_, params.tree, context) {
  const std::vector<float> margins = StartingMargins(loss_, model_);
  for (size_t output = 0; output < margins.size(); ++output) {
    workspace_->SetMargins(output, std::vector(dataset.rows(), margins[output]));
  }
}

void Trainer::BoostRound() {
  if (std::exchange(failed_, true)) Reject("an earlier round failed; start a new training");
  workspace_->ComputeGradients(loss_);
  std::vector<Tree> trees;
  for (size_t output = 0; output < OutputsOf(loss_); ++output) {
    trees.push_back(grower_.Grow(output));
  }
  std::ranges::move(trees, std::back_inserter(model_.trees));
  failed_ = false;
}

}  // namespace reproboost
