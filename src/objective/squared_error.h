#pragma once

#include <string_view>
#include <vector>

#include "src/objective/gradient_job.h"
#include "src/objective/targets.h"

namespace reproboost {

struct SquaredError {
  static constexpr std::string_view kName = "reg:squarederror";

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label) const {
    return {margin - label, 1};
  }

  template <size_t kMaxRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    PointwiseGradients(*this, job, rows);
  }

  size_t outputs() const { return 1; }
  LossSettings Settings() const { return RegressionSettings(); }
  void CheckLabels(const Targets& /*targets*/) const {}
  std::vector<float> FitBaseScore(const Targets& targets) const { return {targets.MeanLabel()}; }
  float MarginOf(float base_score) const { return base_score; }
};

}  // namespace reproboost
