#include "src/objective/intercept.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "src/numeric/exact_sum.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

float MeanLabel(const RowData& data, std::span<const float> labels) {
  // The product of two floats is exact in a double.
  ExactSum total;
  for (size_t row = 0; row < data.rows(); ++row) total.Add(double{labels[row]} * data.Weight(row));
  return static_cast<float>(total.Round() / data.total_weight());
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
      objective.LossFor(output, roots.Round() / data.total_weight()));

  ExactSum g_total;
  ExactSum h_total;
  for (size_t row = 0; row < data.rows(); ++row) {
    if (!std::isfinite(g[row]) || !std::isfinite(h[row])) {
      Reject("row ", row, ": the gradient is not finite; scale labels or weights down");
    }
    g_total.Add(g[row]);
    h_total.Add(h[row]);
  }
  return static_cast<float>(-g_total.Round() / std::max(h_total.Round(), double{1e-6F}));
}

// Sorted, with their integer weights. Rows of weight zero are left out.
using WeightedLabels = std::vector<std::pair<float, uint32_t>>;

WeightedLabels SortedLabels(const RowData& data) {
  WeightedLabels labels;
  for (size_t row = 0; row < data.rows(); ++row) {
    const uint32_t units = data.weights().empty() ? 1 : data.weight_units()[row];
    if (units > 0) labels.emplace_back(data.labels()[row], units);
  }
  std::ranges::sort(labels);
  return labels;
}

// XGBoost interpolates only if no weights are given. Here equal weights count as none.
float Quantile(const WeightedLabels& labels, double alpha) {
  uint64_t total = 0;
  bool are_equal = true;
  for (const auto& [label, units] : labels) {
    total += units;
    are_equal &= units == labels.front().second;
  }
  if (are_equal) {
    const auto count = static_cast<double>(labels.size());
    const double place = std::clamp(alpha * (count + 1), 1.0, count) - 1;
    const auto below = static_cast<size_t>(place);
    const float low = labels[below].first;
    const float high = labels[std::min(below + 1, labels.size() - 1)].first;
    return static_cast<float>(low + (place - std::floor(place)) * (high - low));
  }
  uint64_t seen = 0;
  for (const auto& [label, units] : labels) {
    seen += units;
    if (static_cast<double>(seen) >= alpha * static_cast<double>(total)) return label;
  }
  return labels.back().first;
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
    const auto share = static_cast<float>(weight.Round() / data.total_weight());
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
    const WeightedLabels labels = SortedLabels(data);
    for (const float alpha : objective.quantiles) scores.push_back(Quantile(labels, alpha));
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
