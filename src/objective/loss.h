// Every loss. To add one, write its file and list it here; no back end changes.
//
// A loss is a small value, copied to the device as it is, with these members:
//
//   kName                          XGBoost's name for the objective.
//   Gradients<kMaxRows>(job, rows) For up to kMaxRows rows; host and device.
//   outputs()                      Margins per row, and so trees per round.
//   Settings()                     What the model file records.
//   CheckLabels(targets)           Throws if one is out of range.
//   FitBaseScore(targets)          The intercepts, as the model file stores them.
//   MarginOf(base_score)           The link function.
#pragma once

#include <cstddef>
#include <variant>

#include "src/objective/logistic.h"
#include "src/objective/softmax.h"
#include "src/objective/squared_error.h"

namespace reproboost {

using Loss = std::variant<SquaredError, Logistic, Softmax>;

inline size_t OutputsOf(const Loss& loss) {
  return std::visit([](const auto& chosen) { return chosen.outputs(); }, loss);
}

}  // namespace reproboost
