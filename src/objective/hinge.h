#pragma once

#include <cfloat>

#include "src/objective/gradient_job.h"

namespace reproboost {

struct Hinge {
  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float sign = 2 * label - 1;
    const bool is_inside = margin * sign < 1;
    return {is_inside ? -sign * weight : 0, is_inside ? weight : FLT_MIN};
  }
};

}  // namespace reproboost
