#include "src/boost/objective_gradients.h"

#include <algorithm>
#include <cmath>

#include "src/boost/gradients.h"
#include "src/rules/tree_sample.h"

namespace reproboost {

ObjectiveGradients::ObjectiveGradients(const Params& params, const Dataset& dataset,
                                       Backend& backend, const Context& context)
    : params_(params), dataset_(dataset) {
  const Objective& objective = params.objective;
  if (objective.has_risk_sets) risk_sets_ = backend.RiskSetsOf(dataset);
  if (!objective.pairs) return;
  QueryTable table(dataset, params.feature_order, params.query_order(), context);
  if (objective.IsUnbiased()) {
    biased_positions_ = std::min<size_t>(
        table.longest, objective.pairs->samples ? kDefaultRanks : objective.pairs->pairs);
  }
  ranker_ = backend.RankerOf(std::move(table));
}

ByPosition<float> ObjectiveGradients::Compute(const Model& model, GradientMargins& rows) {
  const std::optional<PairRule>& rule = params_.objective.pairs;
  if (!rule) {
    risk_sets_ ? risk_sets_->Gradients(rows.JobFor(0, 0))
               : ComputeGradients(params_.objective, dataset_, model.outputs(), rows);
    return {};
  }
  ByPosition<float> bias = BiasOf(model);
  const uint64_t stream = TreeSample(params_.tree, {model.rounds(), 0}).ForPairs();
  const ByPosition<ExactSum> costs = ranker_->Gradients(*rule, rows.JobFor(0, 0), stream, bias);
  if (rule->is_unbiased) UpdateBias(bias, costs, rule->bias_norm, dataset_.workers());
  return bias;
}

ByPosition<float> ObjectiveGradients::BiasOf(const Model& model) const {
  ByPosition<float> bias = model.position_bias;
  for (std::vector<float>& side : bias) {
    side.resize(biased_positions_, 1);
    if (std::ranges::all_of(side, [](float value) { return std::isfinite(value) && value >= 0; }))
      continue;
    Fail(ErrorKind::kInvalidModel,
         "the model to continue has a position bias that is negative or not finite");
  }
  return bias;
}

}  // namespace reproboost
