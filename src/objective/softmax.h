#pragma once

#include <array>
#include <cstddef>

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

struct Softmax {
  size_t classes = 0;

  // Rows are the inner loop, so that the host can vectorise it; each sums its classes in order.
  template <size_t kMostRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    std::array<float, kMostRows> largest;
    std::array<double, kMostRows> total;
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      largest[i] = job.margins[rows.begin + i];
      total[i] = 0;
    }
    for (size_t k = 1; k < classes; ++k) {
      const float* margins = job.margins + k * job.rows + rows.begin;
      for (size_t i = 0; i < rows.size(); ++i) {
        largest[i] = margins[i] > largest[i] ? margins[i] : largest[i];
      }
    }
    // The exponentials wait in g.
    for (size_t k = 0; k < classes; ++k) {
      const size_t first = k * job.rows + rows.begin;
      for (size_t i = 0; i < rows.size(); ++i) {
        const float term = Exp(job.margins[first + i] - largest[i]);
        job.g[first + i] = term;
        total[i] += term;
      }
    }
    for (size_t k = 0; k < classes; ++k) {
      const size_t first = k * job.rows + rows.begin;
      const auto label = static_cast<float>(k);
      for (size_t i = 0; i < rows.size(); ++i) {
        const float probability = job.g[first + i] / static_cast<float>(total[i]);
        const float weight = weights[i];
        const float error = job.labels[rows.begin + i] == label ? probability - 1 : probability;
        const float hessian = 2 * probability * (1 - probability) * weight;
        job.Store(first + i, {error * weight, hessian < 1e-16F ? 1e-16F : hessian}, weight);
      }
    }
  }
};

}  // namespace reproboost
