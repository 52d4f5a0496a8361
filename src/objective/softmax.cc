#include "src/objective/softmax.h"

#include <cmath>

#include "src/numeric/exact_sum.h"

namespace reproboost {

LossSettings Softmax::Settings() const {
  return {"softmax_multiclass_param", {{"num_class", Concat(classes)}}};
}

void Softmax::CheckLabels(const Targets& targets) const {
  const auto count = static_cast<float>(classes);
  targets.RequireLabels(
      [&](float label) { return label >= 0 && label < count && label == std::trunc(label); },
      Concat(kName, " with num_class=", classes, " needs whole numbers from 0 to ", classes - 1));
}

// The logarithms of the classes' shares, centred.
std::vector<float> Softmax::FitBaseScore(const Targets& targets) const {
  std::vector<ExactSum> class_weights(classes);
  for (size_t row = 0; row < targets.labels.size(); ++row) {
    class_weights[static_cast<size_t>(targets.labels[row])].Add(targets.Weight(row));
  }
  const double total_weight = targets.TotalWeight();
  std::vector<float> scores;
  ExactSum total_score;
  for (const ExactSum& weight : class_weights) {
    scores.push_back(Log(static_cast<float>(weight.Round() / total_weight) + kProbabilityFloor));
    total_score.Add(scores.back());
  }
  const auto mean = static_cast<float>(total_score.Round() / static_cast<double>(classes));
  for (float& score : scores) score -= mean;
  return scores;
}

}  // namespace reproboost
