// From margins to predictions, as XGBoost's metrics see them. For host and device.
#pragma once

#include <array>
#include <cstddef>

#include <cfloat>
#include "src/numeric/elementary.h"

namespace reproboost {

enum class Link {
  kIdentity,
  kSigmoid,
  kExp,
  kStep,
  kSoftmax,
  kSorted,      // A row's outputs in ascending order, so that its quantiles cannot cross.
  kCumulative,  // Each output but the first gives its gap above the one before.
  kExpm1,
};

// With XGBoost's bound, under which exp stays finite.
RB_HOST_DEVICE float Sigmoid(float margin) {
  return 1 / (Exp(margin < -88.7F ? 88.7F : -margin) + 1);
}

inline constexpr float kLeastGap = 1e-6F;

RB_HOST_DEVICE float GapOf(float margin) { return kLeastGap + SoftPlus(margin); }

// The softmax of up to kMostRows rows. Rows are the inner loop, so that the host can vectorise it;
// each sums its classes in order.
template <size_t kMostRows>
class SoftmaxStrip {
 public:
  // A row's margins are `stride` apart. Calls keep(offset, term) for each, by its offset.
  template <typename Keep>
  RB_HOST_DEVICE void Sum(const float* margins, size_t stride, size_t classes, size_t rows,
                          Keep keep) {
    for (size_t i = 0; i < rows; ++i) {
      largest_[i] = margins[i];
      total_[i] = 0;
    }
    for (size_t k = 1; k < classes; ++k) {
      for (size_t i = 0; i < rows; ++i) largest_[i] = AtLeast(margins[k * stride + i], largest_[i]);
    }
    for (size_t k = 0; k < classes; ++k) {
      for (size_t i = 0; i < rows; ++i) {
        const float term = TermOf(margins[k * stride + i], i);
        keep(k * stride + i, term);
        total_[i] += term;
      }
    }
  }

  RB_HOST_DEVICE float TermOf(float margin, size_t row) const {
    return Exp(margin - largest_[row]);
  }
  RB_HOST_DEVICE float Probability(float term, size_t row) const {
    return term / static_cast<float>(total_[row]);
  }

 private:
  std::array<float, kMostRows> largest_;
  std::array<double, kMostRows> total_;
};

class RowPredictions {
 public:
  // The row's margins are `stride` apart.
  RB_HOST_DEVICE RowPredictions(Link link, const float* margins, size_t stride, size_t outputs)
      : link_(link), margins_(margins), stride_(stride), outputs_(outputs) {
    if (link == Link::kSoftmax) softmax_.Sum(margins, stride, outputs, 1, [](size_t, float) {});
  }

  RB_HOST_DEVICE float operator[](size_t output) const {
    const float margin = Margin(output);
    switch (link_) {
        // clang-format off
      case Link::kIdentity: return margin;
      case Link::kSigmoid: return Sigmoid(margin);
      case Link::kExp: return Exp(margin);
      case Link::kStep: return margin > 0 ? 1 : 0;
      case Link::kSoftmax: return softmax_.Probability(softmax_.TermOf(margin, 0), 0);
      case Link::kSorted: return Smallest(output);
      case Link::kCumulative: return Cumulative(output);
      case Link::kExpm1: return static_cast<float>(Clamped(Expm1(margin), -0x1.fffffep-1, FLT_MAX));
        // clang-format on
    }
    return margin;
  }

  // The first output with the highest prediction.
  RB_HOST_DEVICE size_t Likeliest() const {
    size_t best = 0;
    float highest = (*this)[0];
    for (size_t k = 1; k < outputs_; ++k) {
      const float prediction = (*this)[k];
      if (prediction > highest) best = k;
      highest = AtLeast(prediction, highest);
    }
    return best;
  }

 private:
  RB_HOST_DEVICE float Margin(size_t output) const { return margins_[output * stride_]; }

  RB_HOST_DEVICE float Cumulative(size_t output) const {
    float prediction = Margin(0);
    for (size_t k = 1; k <= output; ++k) prediction += GapOf(Margin(k));
    return prediction;
  }

  // The margin that has `place` others before it.
  RB_HOST_DEVICE float Smallest(size_t place) const {
    for (size_t k = 0; k < outputs_; ++k) {
      size_t before = 0;
      for (size_t j = 0; j < outputs_; ++j) {
        before += Margin(j) < Margin(k) || (Margin(j) == Margin(k) && j < k) ? 1 : 0;
      }
      if (before == place) return Margin(k);
    }
    return Margin(place);
  }

  Link link_;
  const float* margins_;
  size_t stride_;
  size_t outputs_;
  SoftmaxStrip<1> softmax_{};
};

}  // namespace reproboost
