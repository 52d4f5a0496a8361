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
float NewtonStep(const Loss& loss, LabelPasses& labels, size_t target, float margin) {
  const auto [g, h] = labels.SumGradients(loss, target, margin);
  const double gradient = Total(labels.data(), g);
  return static_cast<float>(-gradient / std::max(Total(labels.data(), h), double{1e-6F}));
}

float NewtonStep(const Objective& objective, LabelPasses& labels, size_t output, float margin) {
  const LabelTerm root{output, LabelTerm::kRootResidual, margin};
  const double mean_root = objective.IsSmoothed() ? MeanOf(labels, root) : 0;
  return NewtonStep(objective.LossFor(output, mean_root), labels, output, margin);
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

std::vector<float> FirstExpectiles(LabelPasses& labels, std::span<const float> alphas) {
  const auto mean = static_cast<float>(MeanOf(labels, {0}));
  std::vector<float> scores;
  for (const float alpha : alphas) {
    const float score = mean + NewtonStep(AsymmetricSquare{alpha}, labels, 0, mean);
    scores.push_back(scores.empty() ? score : std::max(score, scores.back()));
  }
  return scores;
}

std::vector<float> MeanAndLogVariance(LabelPasses& labels) {
  const auto mean = static_cast<float>(MeanOf(labels, {0}));
  const double variance = MeanOf(labels, {0, LabelTerm::kSquaredResidual, mean});
  return {mean, static_cast<float>(WideLog(variance + NormalLikelihood::kLeastVariance))};
}

// With scale_pos_weight in the weights.
float ScaledMean(const Objective& objective, LabelPasses& labels, size_t target) {
  const double scale = std::get<Logistic>(objective.loss).positive.scale;
  const double added = (scale - 1) * MeanOf(labels, {target, LabelTerm::kIsOne});
  const double weight = 1 + added;
  return weight > 0
             ? static_cast<float>(std::clamp((MeanOf(labels, {target}) + added) / weight, 0.0, 1.0))
             : 0;
}

std::vector<float> FitOneTarget(const Objective& objective, LabelPasses& labels, size_t target) {
  using enum InterceptRule;
  const auto linked = [&](float margin) {
    return RowPredictions(objective.link, &margin, 1, 1)[0] + 0.0F;
  };
  const auto mean = [&] { return static_cast<float>(MeanOf(labels, {target})); };
  switch (objective.intercept) {
    case kMeanLabel:
      return {mean()};
    case kScaledMean: {
      const float share = ScaledMean(objective, labels, target);
      return {objective.link == Link::kSigmoid ? share : Logit(share) + 0.0F};
    }
    case kMeanLog1p:
      return {Expm1(static_cast<float>(MeanOf(labels, {target, LabelTerm::kLog1p})))};
    case kMajority:
      return {mean() == 0.5F ? 0 : std::copysign(1.0F, mean() - 0.5F)};
    case kNewtonStep:
      return {linked(NewtonStep(objective, labels, target, 0))};
    case kNewtonStepFromMean: {
      const float start = mean();
      return {start + NewtonStep(objective, labels, target, start)};
    }
    case kQuantile:
    case kQuantileOfRows:
      return LabelQuantiles(labels, target,
                            objective.quantiles.empty() ? std::vector{0.5F} : objective.quantiles,
                            objective.intercept == kQuantile);
    case kExpectile:
      return FirstExpectiles(labels, objective.quantiles);
    case kMeanAndLogVariance:
      return MeanAndLogVariance(labels);
    case kClassShares:
      return ClassShares(labels, objective.classes);
    case kZeroMargin:
      return {linked(0)};
    case kHalf:
      break;
  }
  return {0.5F};
}

}  // namespace

std::vector<float> FitBaseScore(const Objective& objective, LabelPasses& labels) {
  std::vector<float> scores;
  for (size_t target = 0; target < std::max<size_t>(labels.data().targets(), 1); ++target) {
    std::ranges::copy(FitOneTarget(objective, labels, target), std::back_inserter(scores));
  }
  if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); })) {
    Reject("the intercept overflows float32; scale the labels down, or set base_score");
  }
  return scores;
}

}  // namespace reproboost
