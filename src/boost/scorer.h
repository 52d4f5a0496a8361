#pragma once

#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/boost/params.h"

namespace reproboost {

// A training's metrics on one dataset, over all workers.
class Scorer {
 public:
  // Throws if one does not fit the data. The references must outlive it.
  Scorer(const Params& params, size_t outputs, const Dataset& dataset, Backend& backend,
         const Context& context);

  std::vector<double> Scores(Margins& margins);

 private:
  // The metric's, but for a curve that is measured in each query.
  decltype(Metric::measure) MeasureOf(const Metric& metric) const;
  void Prepare(const Metric& metric, LabelPasses& labels, Backend& backend);

  double Mean(const Metric& metric, std::span<const Term> terms, Margins& margins) const;
  double Area(const Metric& metric, Curve curve, Margins& margins);
  double OverQueries(const Metric& metric, const QueryMetric& measure, Margins& margins);
  const std::vector<float>& Predictions(Margins& margins);
  void WarnOnce(const std::string& message);

  const Params& params_;
  size_t outputs_;
  const Dataset& dataset_;
  const Context& context_;
  std::vector<std::vector<Term>> terms_;  // By metric.
  std::unique_ptr<QueryRanker> ranker_;
  std::unique_ptr<RiskSets> risk_sets_;
  std::vector<float> predictions_;  // If a metric has needed them, for the next to find.
  bool has_warned_ = false;
};

}  // namespace reproboost
