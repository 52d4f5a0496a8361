#pragma once

#include <cfloat>

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

// The likelihood of a normal distribution. Its outputs are the mean and the log of the variance.
struct NormalLikelihood {
  static constexpr double kLeastVariance = FLT_EPSILON;

  template <size_t kMostRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    constexpr double kLogOfLargest = 88.72283905206835;
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const float weight = weights[row - rows.begin];
      const double residual = double{job.margins[row]} - job.labels[row];
      const double precision =
          WideExp(Clamped(-job.margins[job.rows + row], -kLogOfLargest, kLogOfLargest));
      const double square = (residual * residual + kLeastVariance) * precision;
      job.Store(row, Bounded(weight * residual * precision, weight * precision), weight);
      job.Store(job.rows + row,
                Bounded(weight * (0.5 * (1 - square)), weight * ((1 + 2 * square) / 6)), weight);
    }
  }

 private:
  // Keeps their ratio, and their squares within float32.
  RB_HOST_DEVICE static GradientPair Bounded(double g, double h) {
    constexpr double kLimit = 0x1p63;
    const double size = ::fabs(g) > h ? ::fabs(g) : h;
    const double scale = size > kLimit ? kLimit / size : 1;
    return {static_cast<float>(g * scale), static_cast<float>(h * scale)};
  }
};

}  // namespace reproboost
