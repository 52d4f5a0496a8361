// The accelerated failure time model: log(time) is the margin plus `scale` times some noise, and
// the time is known only to lie between two bounds.
//
// The derivatives and their limits are XGBoost's. It takes the upper tail as 1 less the rest, and
// so loses it early; here both tails keep their digits.
#pragma once

#include <cfloat>

#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

enum class Noise { kNormal, kLogistic, kExtreme };

struct FailureTime {
  Noise noise;
  float scale;

  template <size_t kMostRows>
  RB_HOST_DEVICE void Gradients(GradientJob job, Range rows) const {
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    for (size_t row = rows.begin; row < rows.end; ++row) {
      const float weight = weights[row - rows.begin];
      const RealSum own =
          Derivatives(job.margins[row], job.bounds[row], job.bounds[job.rows + row]);
      const GradientPair pair{static_cast<float>(Clamped(own.g / scale, -15, 15)),
                              static_cast<float>(Clamped(own.h / scale / scale, 1e-16, 15))};
      job.Store(row, Weighted(pair, weight), weight);
    }
  }

  // The negative logarithm of the likelihood.
  RB_HOST_DEVICE float Surprise(float margin, float lower, float upper) const {
    constexpr double kLeast = 1e-12;
    const Point low = At(Standard(lower, margin));
    const double at_point = lower > 0 ? low.density / scale / lower : 0;
    const double likelihood = lower == upper ? at_point : Between(low, At(Standard(upper, margin)));
    return static_cast<float>(-WideLog(likelihood > kLeast ? likelihood : kLeast));
  }

 private:
  // Stands for infinity, and keeps its square finite.
  static constexpr double kFar = 1e100;

  // The noise at one place.
  struct Point {
    double density;
    double slope;      // Of the density's logarithm.
    double curvature;  // How fast that slope falls.
    double below;
    double above;
  };

  RB_HOST_DEVICE static double Decay(double x) { return x > 700 ? 0 : WideExp(-x); }

  RB_HOST_DEVICE static double Between(const Point& low, const Point& high) {
    return low.below > 0.5 ? low.above - high.above : high.below - low.below;
  }

  RB_HOST_DEVICE double Standard(float time, float margin) const {
    if (time == 0 || time > FLT_MAX) return time == 0 ? -kFar : kFar;
    return (WideLog(time) - margin) / scale;
  }

  RB_HOST_DEVICE Point At(double z) const {
    if (noise == Noise::kExtreme) {
      const double w = WideExp(Clamped(z, -700, 200));
      const double above = Decay(w);
      const double below = w < 0x1p-12 ? w - w * w / 2 * (1 - w / 3) : 1 - above;
      return {z < -700 ? 0 : w * above, 1 - w, w, z < -700 ? 0 : below, above};
    }
    const double size = ::fabs(z);
    const double decay = Decay(noise == Noise::kNormal ? z * z / 2 : size);
    const double normal_density = decay * 0.3989422804014327;
    const double tail =
        noise == Noise::kNormal ? normal_density * MillsRatio(size) : decay / (1 + decay);
    const double below = z < 0 ? tail : 1 - tail;
    const double above = z < 0 ? 1 - tail : tail;
    if (noise == Noise::kNormal) return {normal_density, -z, 1, below, above};
    return {below * above, above - below, 2 * (below * above), below, above};
  }

  // By the margin, for a scale of 1.
  RB_HOST_DEVICE RealSum Derivatives(float margin, float lower, float upper) const {
    const double from = Standard(lower, margin);
    const Point low = At(from);
    if (lower == upper) return {low.slope, low.curvature};
    const double to = Standard(upper, margin);
    const Point high = At(to);
    const double share = Between(low, high);
    // A very narrow interval is as good as a point, and one far out as its nearer end.
    if (to - from < 1e-4 || share < 1e-280) {
      const Point& nearer = from > 0 ? low : high;
      return {nearer.slope, nearer.curvature};
    }
    const double g = (high.density - low.density) / share;
    return {g, g * g - (high.density * high.slope - low.density * low.slope) / share};
  }
};

}  // namespace reproboost
