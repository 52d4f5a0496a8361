#pragma once

#include "src/objective/gradient_job.h"
#include "src/objective/link.h"

namespace reproboost {

struct Logistic {
  PositiveWeight positive;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float probability = Sigmoid(margin);
    const float hessian = AtLeast(probability * (1 - probability), 1e-16F);
    return Weighted({probability - label, hessian}, positive.Of(label, weight));
  }
};

}  // namespace reproboost
