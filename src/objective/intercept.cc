#include "src/objective/intercept.h"

#include <algorithm>
#include <cmath>

#include "src/collective/joint_sums.h"
#include "src/numeric/exact_sum.h"
#include "src/objective/label_quantiles.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

double Total(const RowData& data, const ExactSum& own) {
  return JointSum(data.workers(), own).Round();
}

double MeanOf(LabelPasses& labels, const LabelTerm& term) {
  return Total(labels.data(), labels.Sum(term)) / labels.data().total_weight();
}

// The best constant to add to a constant margin, to second order.
float NewtonStep(const Objective& objective, LabelPasses& labels, size_t output, float margin) {
  const double mean_root = objective.IsSmoothed() ? MeanOf(labels, {output, margin}) : 0;
  const auto [g, h] = labels.SumGradients(objective.LossFor(output, mean_root), output, margin);
  const double gradient = Total(labels.data(), g);
  return static_cast<float>(-gradient / std::max(Total(labels.data(), h), double{1e-6F}));
}

// The logarithms of the classes' shares, centred.
std::vector<float> ClassShares(LabelPasses& labels, size_t classes) {
  const RowData& data = labels.data();
  std::vector<float> scores;
  ExactSum total_score;
  for (const ExactSum& weight : labels.ClassWeights(classes)) {
    const auto share = static_cast<float>(Total(data, weight) / data.total_weight());
    scores.push_back(Log(share + kProbabilityFloor));
    total_score.Add(scores.back());
  }
  const auto mean = static_cast<float>(total_score.Round() / static_cast<double>(classes));
  for (float& score : scores) score -= mean;
  return scores;
}

float FitOneTarget(const Objective& objective, LabelPasses& labels, size_t output) {
  if (objective.intercept == InterceptRule::kNewtonStep) {
    const float margin = NewtonStep(objective, labels, output, 0);
    return RowPredictions(objective.link, &margin, 1, 1)[0] + 0.0F;
  }
  const auto mean = static_cast<float>(MeanOf(labels, {output}));
  if (objective.intercept == InterceptRule::kMeanLabel) return mean;
  return mean + NewtonStep(objective, labels, output, mean);
}

}  // namespace

std::vector<float> FitBaseScore(const Objective& objective, LabelPasses& labels) {
  if (objective.intercept == InterceptRule::kClassShares) {
    return ClassShares(labels, objective.classes);
  }
  std::vector<float> scores;
  if (objective.intercept == InterceptRule::kQuantile) {
    scores = LabelQuantiles(labels, objective.quantiles);
  } else {
    for (size_t output = 0; output < labels.data().targets(); ++output) {
      scores.push_back(FitOneTarget(objective, labels, output));
    }
  }
  if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); })) {
    Reject("the intercept overflows float32; scale the labels down, or set base_score");
  }
  return scores;
}

}  // namespace reproboost
