// What losses share on the host.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "src/runtime/error.h"

namespace reproboost {

// XGBoost's floor for probabilities that go into a logarithm.
inline constexpr float kProbabilityFloor = 1e-6F;

// A loss's settings as XGBoost's model format keeps them: a named section of texts.
struct LossSettings {
  std::string section;
  std::map<std::string, std::string> values;
};

inline LossSettings RegressionSettings() { return {"reg_loss_param", {{"scale_pos_weight", "1"}}}; }

struct Targets {
  std::span<const float> labels;
  std::span<const float> weights;  // Empty if every weight is 1.

  double Weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }
  double TotalWeight() const;
  float MeanLabel() const;

  // Rejects the first label that `is_valid` refuses.
  template <typename Predicate>
  void RequireLabels(Predicate is_valid, std::string_view requirement) const {
    for (size_t row = 0; row < labels.size(); ++row) {
      if (!is_valid(labels[row])) RejectLabel(row, requirement);
    }
  }
  [[noreturn]] void RejectLabel(size_t row, std::string_view requirement) const;
};

}  // namespace reproboost
