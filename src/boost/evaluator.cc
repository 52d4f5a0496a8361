#include "src/boost/evaluator.h"

#include "src/collective/joint_sums.h"
#include "src/predict/matching_columns.h"
#include "src/predict/predictions.h"
#include "src/predict/unknown_categories.h"
#include "src/runtime/error.h"

namespace reproboost {

Evaluator::Evaluator(Trainer& trainer, const Dataset& dataset)
    : trainer_(trainer), dataset_(dataset) {
  if (&dataset == &trainer.dataset() && dataset.weighted_rows() == dataset.rows()) return;
  dataset.RequireRows();
  if (&dataset.workers() != &trainer.dataset().workers()) {
    Reject("the training data and the evaluation data must be joined with the same workers");
  }
  const Model& model = trainer.model();
  RequireSameColumns(model, dataset);
  WarnOfUnknownCategories(model.schema, dataset, trainer.context());
  const Params& params = trainer.params();
  own_margins_ = std::make_unique<ModelMargins>(
      model, params.objective, dataset, trainer.backend(), trainer.context(),
      params.dropout ? ModelMargins::Weights::kChanging : ModelMargins::Weights::kFixed);
}

const std::vector<double>& Evaluator::Scores() {
  const Model& model = trainer_.model();
  if (!scorer_) {
    scorer_ = std::make_unique<Scorer>(trainer_.params(), model.outputs(), dataset_,
                                       trainer_.backend(), trainer_.context());
  }
  if (scored_rounds_ != model.rounds()) {
    scores_ = scorer_->Scores(Current());
    scored_rounds_ = model.rounds();
  }
  return scores_;
}

std::vector<float> Evaluator::ReadMargins() {
  return AllMargins(Current(), trainer_.model().outputs());
}

std::vector<float> Evaluator::Predictions() {
  const Objective& objective = trainer_.params().objective;
  return ApplyLink(objective.link, ReadMargins(), trainer_.model().outputs(),
                   objective.PredictsClassIndex(), trainer_.context());
}

std::vector<float> Evaluator::MarginsToFit() {
  return AllMargins(Current(trainer_.NextDrop().trees), trainer_.model().outputs());
}

uint64_t Evaluator::TableFingerprint() const {
  if (&dataset_ == &trainer_.dataset()) return trainer_.run().data.Whole();
  const FeatureOrder order = trainer_.params().feature_order;
  if (!fingerprint_) fingerprint_ = Fingerprint(dataset_, order, trainer_.backend()).Whole();
  return *fingerprint_;
}

Margins& Evaluator::Current(std::span<const size_t> dropped) {
  return own_margins_ ? own_margins_->Current(dropped) : trainer_.margins(dropped);
}

}  // namespace reproboost
