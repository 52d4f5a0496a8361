#pragma once

#include <string_view>
#include <vector>

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"
#include "src/objective/targets.h"

namespace reproboost {

struct Logistic {
  static constexpr std::string_view kName = "binary:logistic";

  // XGBoost's bounds: exp stays finite and the hessian positive.
  RB_HOST_DEVICE GradientPair Gradient(float margin, float label) const {
    const float probability = 1 / (Exp(margin < -88.7F ? 88.7F : -margin) + 1);
    const float hessian = probability * (1 - probability);
    return {probability - label, hessian < 1e-16F ? 1e-16F : hessian};
  }

  template <size_t kMaxRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    PointwiseGradients(*this, job, rows);
  }

  size_t outputs() const { return 1; }
  LossSettings Settings() const { return RegressionSettings(); }
  void CheckLabels(const Targets& targets) const;
  std::vector<float> FitBaseScore(const Targets& targets) const { return {targets.MeanLabel()}; }
  float MarginOf(float base_score) const;
};

}  // namespace reproboost
