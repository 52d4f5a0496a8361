#pragma once

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

struct SquaredError {
  PositiveWeight positive;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    return Weighted({margin - label, 1}, positive.Of(label, weight));
  }
};

struct SquaredLogError {
  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float prediction = AtLeast(margin, -0.999999F);
    const float error = Log1p(prediction) - Log1p(label);
    const double shifted = prediction + 1;
    const auto hessian = static_cast<float>((1 - error) / (shifted * shifted));
    return Weighted({error / (prediction + 1), AtLeast(hessian, 1e-6F)}, weight);
  }
};

// Its margin is log(1 + prediction).
struct SquaredLog1pError {
  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    return Weighted({margin - Log1p(label), 1}, weight);
  }
};

}  // namespace reproboost
