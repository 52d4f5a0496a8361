#pragma once

#include <array>
#include <cstddef>

#include "src/objective/gradient_job.h"
#include "src/objective/link.h"

namespace reproboost {

struct Softmax {
  size_t classes = 0;
  bool is_by_residual = false;  // As in XGBoost 3.5: the hessian is the size of the gradient.

  template <size_t kMostRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    // The exponentials wait in g.
    SoftmaxStrip<kMostRows> softmax;
    softmax.Sum(job.margins + rows.begin, job.rows, classes, rows.size(),
                [terms = job.g + rows.begin](size_t offset, float term) { terms[offset] = term; });
    for (size_t k = 0; k < classes; ++k) {
      const size_t first = k * job.rows + rows.begin;
      const auto label = static_cast<float>(k);
      for (size_t i = 0; i < rows.size(); ++i) {
        const float probability = softmax.Probability(job.g[first + i], i);
        const float weight = weights[i];
        const float error = job.labels[rows.begin + i] == label ? probability - 1 : probability;
        const float hessian =
            (is_by_residual ? ::fabsf(error) : 2 * probability * (1 - probability)) * weight;
        job.Store(first + i, {error * weight, hessian < 1e-16F ? 1e-16F : hessian}, weight);
      }
    }
  }
};

}  // namespace reproboost
