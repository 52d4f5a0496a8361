#include "src/boost/scorer.h"

#include <cmath>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/objective/auc.h"
#include "src/objective/significance.h"
#include "src/predict/predictions.h"

namespace reproboost {
namespace {

LabelRange RangeFor(const QueryMetric& metric) {
  switch (metric.measure) {
    case RankMeasure::kNdcg:
      return metric.has_exponential_gain ? LabelRange::kRelevance : LabelRange::kNotNegative;
    case RankMeasure::kPrecisionRecall:
      return LabelRange::kZeroToOne;
    case RankMeasure::kRoc:
      return LabelRange::kAny;
    default:
      return LabelRange::kZeroOrOne;
  }
}

}  // namespace

Scorer::Scorer(const Params& params, size_t outputs, const Dataset& dataset, Backend& backend,
               const Context& context)
    : params_(params), outputs_(outputs), dataset_(dataset), context_(context) {
  const std::unique_ptr<LabelPasses> labels = backend.PassesOver(dataset);
  for (const Metric& metric : params.metrics) Prepare(metric, *labels, backend);
  if (params.objective.classes > 0 && !params.metrics.empty())
    params.objective.CheckLabels(*labels);
}

decltype(Metric::measure) Scorer::MeasureOf(const Metric& metric) const {
  const auto* curve = std::get_if<Curve>(&metric.measure);
  if (curve == nullptr || dataset_.queries() == nullptr || outputs_ > 1) return metric.measure;
  return QueryMetric{*curve == Curve::kRoc ? RankMeasure::kRoc : RankMeasure::kPrecisionRecall};
}

void Scorer::Prepare(const Metric& metric, LabelPasses& labels, Backend& backend) {
  const Objective& objective = params_.objective;
  const std::string user = "the metric " + metric.name;
  const auto measure = MeasureOf(metric);
  const auto* kind = std::get_if<TermKind>(&measure);
  const size_t targets = objective.TargetOf(outputs_ - 1) + 1;
  if (kind != nullptr && ReadsBounds(*kind)) {
    if (dataset_.fields().bounds == 0)
      Reject(user, " needs label_lower_bound and label_upper_bound");
  } else if (dataset_.targets() != targets) {
    Reject(user, " needs ", targets, " label column(s), but the data has ", dataset_.targets());
  }
  terms_.push_back(metric.Terms(objective, outputs_));

  if (std::holds_alternative<Curve>(measure) && objective.classes == 0 &&
      labels.FirstOutside(LabelRange::kZeroToOne, 0)) {
    Reject(user, " needs labels from 0 to 1");
  }
  if (const auto* of_queries = std::get_if<QueryMetric>(&measure)) {
    RequireLabelsIn(RangeFor(*of_queries), 0, user, labels);
    if (!ranker_)
      ranker_ = backend.RankerOf({dataset_, params_.feature_order, QueryOrder::kIgnored, context_});
  }
  if (const auto* ordered = std::get_if<Ordered>(&measure);
      ordered != nullptr && *ordered == Ordered::kPartialLikelihood) {
    if (!objective.has_risk_sets) Reject(user, " needs the objective survival:cox");
    risk_sets_ = backend.RiskSetsOf(dataset_);
  }
}

std::vector<double> Scorer::Scores(Margins& margins) {
  std::vector<double> scores;
  predictions_.clear();
  for (const Metric& metric : params_.metrics) {
    const auto measure = MeasureOf(metric);
    if (const auto* curve = std::get_if<Curve>(&measure)) {
      scores.push_back(Area(metric, *curve, margins));
    } else if (const auto* of_queries = std::get_if<QueryMetric>(&measure)) {
      scores.push_back(OverQueries(metric, *of_queries, margins));
    } else if (const auto* ordered = std::get_if<Ordered>(&measure)) {
      scores.push_back(
          *ordered == Ordered::kSignificance
              ? Significance(Predictions(margins), metric.parameters.front(), dataset_, context_)
              : risk_sets_->Surprise(margins.MarginsInPlace()));
    } else {
      scores.push_back(Mean(metric, terms_[scores.size()], margins));
    }
  }
  std::vector<float>().swap(predictions_);
  dataset_.workers().Confirm();
  return scores;
}

double Scorer::Mean(const Metric& metric, std::span<const Term> terms, Margins& margins) const {
  ExactSum total;
  for (const Term& term : terms) total.Merge(margins.SumTerms(term).words());
  const double weight = dataset_.total_weight() * static_cast<double>(terms.size());
  return metric.FromMean(JointSum(dataset_.workers(), total).Round() / weight);
}

double Scorer::Area(const Metric& metric, Curve curve, Margins& margins) {
  const size_t classes = params_.objective.classes;
  auto areas = margins.MeasureCurves(curve, params_.objective.LinkForMetrics(), classes);
  if (areas.empty())
    areas = MeasureCurves(curve, Predictions(margins), dataset_, classes, context_);
  const double area = MeanArea(curve, areas, classes);
  if (std::isnan(area))
    WarnOnce(Concat("the metric ", metric.name, " is NaN, as an evaluation set lacks a class"));
  return area;
}

double Scorer::OverQueries(const Metric& metric, const QueryMetric& measure, Margins& margins) {
  Workers& workers = dataset_.workers();
  const QueryScores own =
      ranker_->Score(measure, params_.objective.LinkForMetrics(), margins.MarginsInPlace());
  if (const size_t unscored = workers.Sum(own.unscored); unscored != 0) {
    WarnOnce(
        Concat("the metric ", metric.name, " leaves out ", unscored,
               " of an evaluation set's queries, which ",
               measure.measure == RankMeasure::kRoc ? "have fewer than 3 rows" : "lack a class"));
  }
  const double weighted = JointSum(workers, own.weighted).Round();
  return weighted / JointSum(workers, own.weight).Round();
}

const std::vector<float>& Scorer::Predictions(Margins& margins) {
  if (predictions_.empty()) {
    predictions_ = ApplyLink(params_.objective.LinkForMetrics(), AllMargins(margins, outputs_),
                             outputs_, /*as_class_index=*/false, context_);
  }
  return predictions_;
}

void Scorer::WarnOnce(const std::string& message) {
  if (!std::exchange(has_warned_, true)) context_.Warn(message);
}

}  // namespace reproboost
