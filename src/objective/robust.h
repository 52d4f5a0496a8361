// Losses that grow linearly far from the label, and are smoothed near it.
#pragma once

#include <cmath>

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

RB_HOST_DEVICE float Hypot(float a, float b) {
  return static_cast<float>(::sqrt(double{a} * a + double{b} * b));
}

struct PseudoHuber {
  float slope;
  bool is_majorized = false;  // As in XGBoost 3.5: the hessian of a parabola that lies above it.

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float residual = margin - label;
    const float square = residual * residual;
    const float slope_square = slope * slope;
    const float root = ::sqrtf(1 + square / slope_square);
    const GradientPair plain{residual / root, slope_square / ((slope_square + square) * root)};
    const float curvature = slope / Hypot(slope, residual);
    return Weighted(
        {is_majorized ? residual * curvature : plain.g, is_majorized ? curvature : plain.h},
        weight);
  }
};

// The next two smooth over a `scale` that is measured each round: the square of the mean of this.
RB_HOST_DEVICE float RootResidual(float margin, float label) {
  return ::sqrtf(::fabsf(margin - label));
}

struct AbsoluteError {
  float scale = 0;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float residual = margin - label;
    const float norm = Hypot(scale, residual);
    const float curvature = norm > 0 ? scale / norm : 1;
    return {weight * residual * curvature, weight * curvature};
  }
};

struct QuantileError {
  float alpha = 0;
  float scale = 0;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    constexpr float kSmoothing = 0.04F;
    const float x = (margin - label) / (kSmoothing * scale);
    const float soft_sign = Tanh(x);
    const float ratio = AtLeast(x == 0 ? 1 : soft_sign / x, 3e-4F);
    const GradientPair pair{0.5F * scale * (soft_sign + 1 - 2 * alpha), 0.5F / kSmoothing * ratio};
    return Weighted({scale > 0 ? pair.g : 0, scale > 0 ? pair.h : 0}, weight);
  }
};

}  // namespace reproboost
