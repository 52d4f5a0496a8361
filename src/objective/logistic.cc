#include "src/objective/logistic.h"

#include <algorithm>

namespace reproboost {

void Logistic::CheckLabels(const Targets& targets) const {
  targets.RequireLabels([](float label) { return label >= 0 && label <= 1; },
                        Concat(kName, " needs labels from 0 to 1"));
}

float Logistic::MarginOf(float base_score) const {
  if (base_score < 0 || base_score > 1) {
    Reject("base_score is ", base_score, ", but ", kName, " needs a probability, from 0 to 1");
  }
  const float probability = std::clamp(base_score, kProbabilityFloor, 1 - kProbabilityFloor);
  return -Log(1 / probability - 1);
}

}  // namespace reproboost
