#include "src/boost/evaluator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "src/numeric/joint_sums.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// XGBoost could not predict on them either.
void RequireKnownCategories(const Schema& model, const Schema& data) {
  for (size_t column = 0; column < data.dictionaries.size(); ++column) {
    const std::vector<Category>& listed = data.dictionaries[column].values;
    const auto codes = FindCodes(listed, model.DictionaryOf(column).values);
    const auto unknown = std::ranges::find_if(codes, std::logical_not<>());
    if (unknown == codes.end()) continue;
    Reject(data.Describe(column), " lists the category ", Describe(listed[unknown - codes.begin()]),
           ", which the training data does not; list it there too");
  }
}

}  // namespace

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
  for (const Metric& metric : trainer_.params().metrics) {
    const size_t targets = objective.TargetOf(outputs - 1) + 1;
    if (dataset_.targets() != targets) {
      Reject("the metric ", metric.name, " needs ", targets, " label column(s), but the data has ",
             dataset_.targets());
    }
    terms.push_back(metric.Terms(objective, outputs));
    const auto is_share = [](float label) { return label >= 0 && label <= 1; };
    if (metric.curve && objective.classes == 0 &&
        !std::ranges::all_of(dataset_.labels(), is_share)) {
      Reject("the metric ", metric.name, " needs labels from 0 to 1");
    }
  }
  if (objective.classes > 0 && !trainer_.params().metrics.empty()) objective.CheckLabels(dataset_);
  return terms;
}

std::vector<double> Evaluator::Scores() {
  if (terms_.empty()) terms_ = CheckedTerms();
  std::vector<double> scores;
  std::vector<float> predictions;
  for (const Metric& metric : trainer_.params().metrics) {
    if (metric.curve) {
      if (predictions.empty()) predictions = Linked(/*as_class_index=*/false);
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
  std::vector<float> all = Current().ReadMargins(0);
  for (size_t output = 1; output < trainer_.model().outputs(); ++output) {
    const std::vector<float> margins = Current().ReadMargins(output);
    all.insert(all.end(), margins.begin(), margins.end());
  }
  return all;
}

std::vector<float> Evaluator::Predictions() {
  return Linked(trainer_.params().objective.PredictsClassIndex());
}

uint64_t Evaluator::TablePrint() const {
  if (&dataset_ == &trainer_.dataset()) return trainer_.run().data.table;
  const FeatureOrder order = trainer_.params().feature_order;
  return Fingerprint(dataset_, order, trainer_.backend(), trainer_.context()).table;
}

Margins& Evaluator::Current() {
  return own_margins_ ? own_margins_->Current() : trainer_.margins();
}

std::vector<float> Evaluator::Linked(bool as_class_index) {
  const std::vector<float> margins = ReadMargins();
  const size_t rows = dataset_.rows();
  const size_t outputs = trainer_.model().outputs();
  const Link link = trainer_.params().objective.link;
  std::vector<float> linked(as_class_index ? rows : margins.size());
  trainer_.context().ParallelForChunks({0, rows}, 8192, [&](Range chunk, size_t /*worker*/) {
    for (size_t row = chunk.begin; row < chunk.end; ++row) {
      const RowPredictions predictions(link, &margins[row], rows, outputs);
      if (as_class_index) {
        linked[row] = static_cast<float>(predictions.Likeliest());
        continue;
      }
      for (size_t k = 0; k < outputs; ++k) linked[k * rows + row] = predictions[k];
    }
  });
  return linked;
}

double Evaluator::Area(const Metric& metric, Curve curve, const std::vector<float>& predictions) {
  const Context& context = trainer_.context();
  const double area = AreaUnder(curve, predictions, dataset_, trainer_.model().classes, context);
  if (std::isnan(area) && !std::exchange(warned_of_nan_, true)) {
    context.Warn(Concat("the metric ", metric.name, " is NaN, as an evaluation set lacks a class"));
  }
  return area;
}

}  // namespace reproboost
