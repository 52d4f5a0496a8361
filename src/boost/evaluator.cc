#include "src/boost/evaluator.h"

#include <cmath>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/predict/matching_columns.h"
#include "src/predict/predictions.h"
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
  RequireKnownCategories(model.schema, dataset.schema());
  own_margins_.emplace(model, trainer.params().objective, dataset, trainer.backend(),
                       trainer.context());
}

std::vector<std::vector<Term>> Evaluator::CheckedTerms() const {
  std::vector<std::vector<Term>> terms;
  const Objective& objective = trainer_.params().objective;
  const size_t outputs = trainer_.model().outputs();
  const std::unique_ptr<LabelPasses> labels = trainer_.backend().PassesOver(dataset_);
  for (const Metric& metric : trainer_.params().metrics) {
    const size_t targets = objective.TargetOf(outputs - 1) + 1;
    if (dataset_.targets() != targets) {
      Reject("the metric ", metric.name, " needs ", targets, " label column(s), but the data has ",
             dataset_.targets());
    }
    terms.push_back(metric.Terms(objective, outputs));
    if (metric.curve && objective.classes == 0 && labels->FirstOutside(LabelRange::kZeroToOne, 0)) {
      Reject("the metric ", metric.name, " needs labels from 0 to 1");
    }
  }
  if (objective.classes > 0 && !trainer_.params().metrics.empty()) objective.CheckLabels(*labels);
  return terms;
}

const std::vector<double>& Evaluator::Scores() {
  if (scored_rounds_ != trainer_.model().rounds()) {
    scores_ = ComputeScores();
    scored_rounds_ = trainer_.model().rounds();
  }
  return scores_;
}

std::vector<double> Evaluator::ComputeScores() {
  if (terms_.empty()) terms_ = CheckedTerms();
  std::vector<double> scores;
  std::vector<float> predictions;
  for (const Metric& metric : trainer_.params().metrics) {
    if (metric.curve) {
      scores.push_back(Area(metric, *metric.curve, predictions));
      continue;
    }
    const std::vector<Term>& terms = terms_[scores.size()];
    ExactSum total;
    for (const Term& term : terms) total.Merge(Current().SumTerms(term).words());
    const double weight = dataset_.total_weight() * static_cast<double>(terms.size());
    scores.push_back(metric.FromMean(JointSum(dataset_.workers(), total).Round() / weight));
  }
  dataset_.workers().Confirm();
  return scores;
}

std::vector<float> Evaluator::ReadMargins() {
  return AllMargins(Current(), trainer_.model().outputs());
}

std::vector<float> Evaluator::Predictions() {
  return Linked(trainer_.params().objective.PredictsClassIndex());
}

uint64_t Evaluator::TableFingerprint() const {
  if (&dataset_ == &trainer_.dataset()) return trainer_.run().data.table;
  const FeatureOrder order = trainer_.params().feature_order;
  return Fingerprint(dataset_, order, trainer_.backend()).table;
}

Margins& Evaluator::Current() {
  return own_margins_ ? own_margins_->Current() : trainer_.margins();
}

std::vector<float> Evaluator::Linked(bool as_class_index) {
  return ApplyLink(trainer_.params().objective.link, ReadMargins(), trainer_.model().outputs(),
                   as_class_index, trainer_.context());
}

double Evaluator::Area(const Metric& metric, Curve curve, std::vector<float>& predictions) {
  const Context& context = trainer_.context();
  const size_t classes = trainer_.model().classes;
  auto areas = Current().MeasureCurves(curve, trainer_.params().objective.link, classes);
  if (areas.empty()) {
    if (predictions.empty()) predictions = Linked(/*as_class_index=*/false);
    areas = MeasureCurves(curve, predictions, dataset_, classes, context);
  }
  const double area = MeanArea(curve, areas, classes);
  if (std::isnan(area) && !std::exchange(warned_of_nan_, true)) {
    context.Warn(Concat("the metric ", metric.name, " is NaN, as an evaluation set lacks a class"));
  }
  return area;
}

}  // namespace reproboost
