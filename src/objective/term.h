// What each row adds to a metric: XGBoost 3.4's formulas, in float. For host and device.
#pragma once

#include <cmath>
#include <cstddef>

#include "src/objective/failure_time.h"
#include "src/objective/link.h"
#include "src/objective/robust.h"

namespace reproboost {

enum class TermKind {
  kSquaredError,
  kSquaredLogError,
  kAbsoluteError,
  kRelativeError,
  kRootResidual,
  kPseudoHuber,  // The parameter is the slope.
  kPinball,      // The parameter is the quantile.
  kLogLoss,
  kMistake,  // The parameter is the threshold.
  kPoisson,
  kGammaDeviance,
  kGamma,
  kTweedie,  // The parameter is the variance power.
  kClassLogLoss,
  kClassMistake,
  kExpectile,  // The parameter is the expectile.
  kNormal,
  // These read the label's bounds, and take the prediction for the logarithm of a time.
  kFailureTime,  // The parameter is the scale of the noise.
  kInsideBounds,
};

RB_HOST_DEVICE bool ReadsBounds(TermKind kind) { return kind >= TermKind::kFailureTime; }

// Which term to sum over the rows, and for which output and label column.
struct Term {
  TermKind kind;
  float parameter = 0;
  Link link = Link::kIdentity;
  size_t output = 0;
  size_t target = 0;
  Noise noise = Noise::kNormal;

  // Margins and labels lie as in a GradientJob.
  struct Rows {
    size_t count;
    size_t outputs;
    const float* margins;
    const float* labels;
    const float* weights;  // Null if every weight is 1.
    const float* bounds = nullptr;
  };

  RB_HOST_DEVICE float Weighted(const Rows& rows, size_t row) const {
    const float weight = rows.weights == nullptr ? 1 : rows.weights[row];
    if (weight == 0) return 0;
    const RowPredictions predictions(link, rows.margins + row, rows.count, rows.outputs);
    if (ReadsBounds(kind)) {
      return OfBounds(rows.bounds[row], rows.bounds[rows.count + row], predictions[output]) *
             weight;
    }
    const float label = rows.labels[target * rows.count + row];
    if (kind == TermKind::kClassLogLoss) {
      return Surprise(1, predictions[static_cast<size_t>(label)]) * weight;
    }
    if (kind == TermKind::kClassMistake) {
      return predictions.Likeliest() == static_cast<size_t>(label) ? 0 : weight;
    }
    if (kind == TermKind::kNormal) return OfNormal(label - predictions[0], predictions[1]) * weight;
    return Of(label, predictions[output]) * weight;
  }

 private:
  static constexpr float kTiny = 1e-16F;
  static constexpr float kSmall = 1e-6F;

  RB_HOST_DEVICE static float Square(float x) { return x * x; }
  RB_HOST_DEVICE static float Surprise(float share, float probability) {
    return share == 0 ? 0 : -share * Log(AtLeast(probability, kTiny));
  }

  RB_HOST_DEVICE float OfBounds(float lower, float upper, float log_time) const {
    if (kind == TermKind::kFailureTime)
      return FailureTime{noise, parameter}.Surprise(log_time, lower, upper);
    const double time = WideExp(Clamped(log_time, -700, 700));
    return time >= lower && time <= upper ? 1 : 0;
  }

  RB_HOST_DEVICE static float OfNormal(float residual, float log_variance) {
    constexpr float kLogTwoPi = 1.83787707F;
    return (kLogTwoPi + log_variance + Exp(2 * Log(::fabsf(residual)) - log_variance)) / 2;
  }

  RB_HOST_DEVICE float Of(float y, float p) const {
    using enum TermKind;
    switch (kind) {
      case kSquaredError:
        return Square(y - p);
      case kSquaredLogError:
        return Square(Log1p(y) - Log1p(p));
      case kAbsoluteError:
        return ::fabsf(y - p);
      case kRelativeError:
        return ::fabsf((y - p) / y);
      case kPseudoHuber:
        return Square(parameter) * (::sqrtf(1 + Square((y - p) / parameter)) - 1);
      case kPinball:
        return (y >= p ? parameter : -(1 - parameter)) * (y - p);
      case kExpectile:
        return (p >= y ? 1 - parameter : parameter) * Square(y - p);
      case kLogLoss:
        return Surprise(y, p) + Surprise(1 - y, 1 - p);
      case kMistake:
        return p > parameter ? 1 - y : y;
      case kPoisson:
        return LogGamma(y + 1) + AtLeast(p, kTiny) - Log(AtLeast(p, kTiny)) * y;
      case kGammaDeviance:
        return Log((p + kSmall) / (y + kSmall)) + (y + kSmall) / (p + kSmall) - 1;
      case kGamma:
        return y * (1 / AtLeast(p, kSmall)) - Log(1 / AtLeast(p, kSmall));
      case kTweedie:
        return Exp((2 - parameter) * Log(p)) / (2 - parameter) -
               y * Exp((1 - parameter) * Log(p)) / (1 - parameter);
      default:
        return RootResidual(p, y);
    }
  }
};

}  // namespace reproboost
