// Losses whose margin is the logarithm of the mean.
#pragma once

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

struct Poisson {
  float max_delta_step;  // Inflates the hessian, which damps the steps.

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    return Weighted({Exp(margin) - label, Exp(margin + max_delta_step)}, weight);
  }
};

struct Gamma {
  PositiveWeight positive;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float ratio = label / Exp(margin);
    return Weighted({1 - ratio, ratio}, positive.Of(label, weight));
  }
};

struct Tweedie {
  float power;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    // If all labels are zero, so is the mean, and this would be infinite.
    const float falling = label == 0 ? 0 : Exp((1 - power) * margin);
    const float rising = Exp((2 - power) * margin);
    return Weighted(
        {rising - label * falling, (2 - power) * rising - label * (1 - power) * falling}, weight);
  }
};

}  // namespace reproboost
