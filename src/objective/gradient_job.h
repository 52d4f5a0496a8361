#pragma once

#include <cstddef>

#include "src/numeric/fixed_point.h"
#include "src/runtime/range.h"

namespace reproboost {

// What a loss reads and writes, in host or device memory. Margins and gradients hold all rows of
// output 0, then all rows of output 1, and so on.
struct GradientJob {
  size_t rows;
  const float* margins;
  const float* labels;
  const float* weights;  // Null if every weight is 1.
  float* g;
  float* h;

  // A row of weight zero adds nothing, whatever the loss made of it.
  RB_HOST_DEVICE void Store(size_t index, GradientPair weighted, float weight) const {
    g[index] = weight == 0 ? 0 : weighted.g;
    h[index] = weight == 0 ? 0 : weighted.h;
  }
};

// For a loss with one output and a member Gradient(margin, label).
template <typename PointwiseLoss>
RB_HOST_DEVICE void PointwiseGradients(PointwiseLoss loss, GradientJob job, Range rows) {
  // Two loops: in one, the weights would take a masked load, which is slow from a null pointer.
  for (size_t row = rows.begin; row < rows.end; ++row) {
    job.Store(row, loss.Gradient(job.margins[row], job.labels[row]), 1);
  }
  if (job.weights == nullptr) return;
  for (size_t row = rows.begin; row < rows.end; ++row) {
    const float weight = job.weights[row];
    job.Store(row, {job.g[row] * weight, job.h[row] * weight}, weight);
  }
}

}  // namespace reproboost
