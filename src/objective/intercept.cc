#include "src/objective/intercept.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "src/collective/joint_sums.h"
#include "src/numeric/exact_sum.h"
#include "src/objective/label_quantiles.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

double Total(const RowData& data, const ExactSum& own) {
  return JointSum(data.workers(), own).Round();
}

float MeanLabel(const RowData& data, std::span<const float> labels) {
  // The product of two floats is exact in a double.
  ExactSum total;
  // Neighbouring rows often change the same words, and would wait for one another.
  std::array<ExactSum, 4> parts;
  for (size_t row = 0; row < data.rows(); ++row) {
    parts[row % parts.size()].Add(double{labels[row]} * data.Weight(row));
  }
  for (const ExactSum& part : parts) total.Merge(part.words());
  return static_cast<float>(Total(data, total) / data.total_weight());
}

// The best constant to add to a constant margin, to second order.
float NewtonStep(const Objective& objective, const RowData& data, size_t output, float margin) {
  const std::span<const float> labels = data.Labels(output);
  ExactSum roots;
  for (size_t row = 0; objective.IsSmoothed() && row < data.rows(); ++row) {
    if (data.Weight(row) > 0) roots.Add(RootResidual(margin, labels[row]) * data.Weight(row));
  }
  const std::vector<float> margins(data.rows(), margin);
  std::vector<float> g(data.rows());
  std::vector<float> h(data.rows());
  const float* weights = data.weights().empty() ? nullptr : data.weights().data();
  const GradientJob job{data.rows(), margins.data(), labels.data(), weights, g.data(), h.data()};
  std::visit(
      [&](auto loss) {
        for (size_t row = 0; row < data.rows(); ++row) StripGradients<1>(loss, job, {row, row + 1});
      },
      objective.LossFor(output, Total(data, roots) / data.total_weight()));

  ExactSum g_total;
  ExactSum h_total;
  for (size_t row = 0; row < data.rows(); ++row) {
    if (!std::isfinite(g[row]) || !std::isfinite(h[row])) {
      Reject("row ", row, ": the gradient is not finite; scale labels or weights down");
    }
    g_total.Add(g[row]);
    h_total.Add(h[row]);
  }
  const double gradient = Total(data, g_total);
  return static_cast<float>(-gradient / std::max(Total(data, h_total), double{1e-6F}));
}

// The logarithms of the classes' shares, centred.
std::vector<float> ClassShares(const RowData& data, size_t classes) {
  std::vector<ExactSum> class_weights(classes);
  for (size_t row = 0; row < data.rows(); ++row) {
    class_weights[static_cast<size_t>(data.labels()[row])].Add(data.Weight(row));
  }
  std::vector<float> scores;
  ExactSum total_score;
  for (const ExactSum& weight : class_weights) {
    const auto share = static_cast<float>(Total(data, weight) / data.total_weight());
    scores.push_back(Log(share + kProbabilityFloor));
    total_score.Add(scores.back());
  }
  const auto mean = static_cast<float>(total_score.Round() / static_cast<double>(classes));
  for (float& score : scores) score -= mean;
  return scores;
}

float FitOneTarget(const Objective& objective, const RowData& data, size_t output) {
  if (objective.intercept == InterceptRule::kNewtonStep) {
    const float margin = NewtonStep(objective, data, output, 0);
    return RowPredictions(objective.link, &margin, 1, 1)[0] + 0.0F;
  }
  const float mean = MeanLabel(data, data.Labels(output));
  if (objective.intercept == InterceptRule::kMeanLabel) return mean;
  return mean + NewtonStep(objective, data, output, mean);
}

}  // namespace

std::vector<float> FitBaseScore(const Objective& objective, const RowData& data) {
  if (objective.intercept == InterceptRule::kClassShares) {
    return ClassShares(data, objective.classes);
  }
  std::vector<float> scores;
  if (objective.intercept == InterceptRule::kQuantile) {
    scores = LabelQuantiles(data, objective.quantiles);
  } else {
    for (size_t output = 0; output < data.targets(); ++output) {
      scores.push_back(FitOneTarget(objective, data, output));
    }
  }
  if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); })) {
    Reject("the intercept overflows float32; scale the labels down, or set base_score");
  }
  return scores;
}

}  // namespace reproboost
