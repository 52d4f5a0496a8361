// Every loss that reads one row at a time. To add one, write its formula, list it here and give it
// a row in recipes.cc; no back end changes.
//
// A loss is a small value, copied to the device as it is. The formulas are XGBoost 3.4's, with its
// roundings to float.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <variant>

#include "src/objective/expectile.h"
#include "src/objective/failure_time.h"
#include "src/objective/hinge.h"
#include "src/objective/least_squares.h"
#include "src/objective/log_link.h"
#include "src/objective/logistic.h"
#include "src/objective/normal.h"
#include "src/objective/robust.h"
#include "src/objective/softmax.h"

namespace reproboost {

using Loss = std::variant<SquaredError, SquaredLogError, Logistic, Hinge, Softmax, Poisson, Gamma,
                          Tweedie, PseudoHuber, AbsoluteError, QuantileError, SquaredLog1pError,
                          AsymmetricSquare, Expectiles, NormalLikelihood, FailureTime>;

// One that takes a margin and a label. Any other reads the job itself, and serves all its outputs.
template <typename ChosenLoss>
concept SimpleLoss = requires(ChosenLoss loss) { loss.Gradient(0.0F, 0.0F, 0.0F); };

// For up to kMostRows rows.
template <size_t kMostRows, typename ChosenLoss>
RB_HOST_DEVICE void StripGradients(ChosenLoss loss, GradientJob job, Range rows) {
  if constexpr (!SimpleLoss<ChosenLoss>) {
    loss.template Gradients<kMostRows>(job, rows);
  } else {
    const std::array<float, kMostRows> weights = job.WeightsOf<kMostRows>(rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t row = rows.begin + i;
      job.Store(row, loss.Gradient(job.margins[row], job.labels[row], weights[i]), weights[i]);
    }
  }
}

}  // namespace reproboost
