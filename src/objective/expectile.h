#pragma once

#include <cstddef>

#include "src/objective/gradient_job.h"
#include "src/objective/link.h"

namespace reproboost {

// One expectile.
struct AsymmetricSquare {
  float alpha;

  RB_HOST_DEVICE GradientPair Gradient(float margin, float label, float weight) const {
    const float residual = margin - label;
    const float side = residual >= 0 ? 1 - alpha : alpha;
    return {side * residual * weight, side * weight};
  }
};

// Several, under Link::kCumulative. A margin moves its own prediction and all those above it.
struct Expectiles {
  const float* alphas;  // On the host; a back end with memory of its own puts in a copy.
  size_t count;

  template <size_t kMostRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    // The predictions wait in g.
    for (size_t k = 0; k < count; ++k) {
      for (size_t at = k * job.rows + rows.begin; at < k * job.rows + rows.end; ++at) {
        job.g[at] = k == 0 ? job.margins[at] : job.g[at - job.rows] + GapOf(job.margins[at]);
      }
    }
    std::array<GradientPair, kMostRows> above{};
    for (size_t k = count; k-- > 0;) {
      const AsymmetricSquare loss{alphas[k]};
      for (size_t i = 0; i < rows.size(); ++i) {
        const size_t at = k * job.rows + rows.begin + i;
        const GradientPair own = loss.Gradient(job.g[at], job.labels[rows.begin + i], weights[i]);
        above[i] = {above[i].g + own.g, above[i].h + own.h};
        const float slope = k == 0 ? 1 : Sigmoid(job.margins[at]);
        job.Store(at, {slope * above[i].g, slope * slope * above[i].h}, weights[i]);
      }
    }
  }
};

}  // namespace reproboost
