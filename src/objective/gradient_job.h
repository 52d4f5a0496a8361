#pragma once

#include <array>
#include <cstddef>

#include "src/numeric/fixed_point.h"
#include "src/runtime/range.h"

namespace reproboost {

// What a loss reads and writes, in host or device memory. Margins and gradients hold all rows of
// the loss's first output, then all rows of the next, and so on.
struct GradientJob {
  size_t rows;
  const float* margins;
  const float* labels;
  const float* weights;  // Null if every weight is 1.
  float* g;
  float* h;
  const float* bounds = nullptr;  // As in a RowView.

  // In a loop of their own: elsewhere they would take a masked load, slow from a null pointer.
  template <size_t kMostRows>
  RB_HOST_DEVICE std::array<float, kMostRows> WeightsOf(Range strip) const {
    std::array<float, kMostRows> own;
    for (size_t i = 0; i < strip.size(); ++i) {
      own[i] = weights == nullptr ? 1 : weights[strip.begin + i];
    }
    return own;
  }

  // A row of weight zero adds nothing, whatever the loss made of it.
  RB_HOST_DEVICE void Store(size_t index, GradientPair weighted, float weight) const {
    g[index] = weight == 0 ? 0 : weighted.g;
    h[index] = weight == 0 ? 0 : weighted.h;
  }
};

RB_HOST_DEVICE GradientPair Weighted(GradientPair pair, float weight) {
  return {pair.g * weight, pair.h * weight};
}

// XGBoost's scale_pos_weight.
struct PositiveWeight {
  float scale = 1;

  RB_HOST_DEVICE float Of(float label, float weight) const {
    return label == 1 ? weight * scale : weight;
  }
};

// For a loss that passes over the rows of weight zero.
struct ClearGradients {
  GradientJob job;

  RB_HOST_DEVICE void operator()(size_t row) const { job.g[row] = job.h[row] = 0; }
};

}  // namespace reproboost
