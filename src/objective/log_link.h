// Losses whose margin is the logarithm of the mean.
#pragma once

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

// With `is_halley`, as in XGBoost 3.5, the hessian gives a third-order step, which needs no
// damping.

struct Poisson {
  float max_delta_step;  // Inflates the plain hessian, which damps the steps.
  bool is_halley = false;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float mean = Exp(margin);
    const float plain = Exp(margin + max_delta_step) * weight;
    return {(mean - label) * weight, is_halley ? (2 * mean + label) * weight / 3 : plain};
  }
};

struct Gamma {
  PositiveWeight positive;
  bool is_halley = false;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float ratio = label / Exp(margin);
    return Weighted({1 - ratio, is_halley ? (2 * ratio + 1) / 3 : ratio},
                    positive.Of(label, weight));
  }
};

struct Tweedie {
  float power;
  bool is_halley = false;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    // If all labels are zero, so is the mean, and this would be infinite.
    const float falling = label == 0 ? 0 : Exp((1 - power) * margin);
    const float rising = Exp((2 - power) * margin);
    const float plain = ((2 - power) * rising - label * (1 - power) * falling) * weight;
    const float halley = (power * (label * falling) + (3 - power) * rising) * weight / 3;
    return {(rising - label * falling) * weight, is_halley ? halley : plain};
  }
};

}  // namespace reproboost
