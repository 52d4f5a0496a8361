#include "src/objective/objective.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using enum LabelRange;
using enum Link;

}  // namespace

float Logit(float probability) {
  return -Log(1 / std::clamp(probability, kProbabilityFloor, 1 - kProbabilityFloor) - 1);
}

size_t Objective::Outputs(size_t targets) const {
  if (fixed_outputs > 0 && targets > 1) {
    Reject(name, " needs one label per row, but there are ", targets);
  }
  const size_t outputs = std::max({fixed_outputs, targets, size_t{1}});
  if (outputs > kMaxOutputs)
    Reject("the model would have ", outputs, " outputs; the limit is ", kMaxOutputs);
  return outputs;
}

bool Objective::ServesAllOutputs() const {
  return std::visit(
      []<typename ChosenLoss>(const ChosenLoss& /*loss*/) { return !SimpleLoss<ChosenLoss>; },
      loss);
}

bool Objective::IsSmoothed() const {
  return std::holds_alternative<AbsoluteError>(loss) || std::holds_alternative<QuantileError>(loss);
}

Loss Objective::LossFor(size_t output, double mean_root_residual) const {
  if (std::holds_alternative<Expectiles>(loss))
    return Expectiles{quantiles.data(), quantiles.size()};
  if (!IsSmoothed()) return loss;
  const auto scale = static_cast<float>(mean_root_residual * mean_root_residual);
  return quantiles.empty() ? Loss(AbsoluteError{scale}) : QuantileError{quantiles[output], scale};
}

void Objective::CheckLabels(LabelPasses& passes) const {
  RequireLabelsIn(labels, classes, name, passes);
}

std::vector<float> Objective::MarginsOf(std::span<const float> base_scores) const {
  std::vector<float> margins;
  for (size_t k = 0; k < base_scores.size(); ++k) {
    if (link != kCumulative || k == 0) {
      margins.push_back(MarginOf(base_scores[k]));
      continue;
    }
    const float gap = std::max((base_scores[k] - base_scores[k - 1]) - kLeastGap, kLeastGap);
    margins.push_back(gap + Log(-Expm1(-gap)));
  }
  return margins;
}

float Objective::MarginOf(float base_score) const {
  if (link == kExp && labels == kAny && base_score <= 0) {
    Reject("base_score is ", base_score, ", but ", name, " needs one above 0");
  }
  if (link == kExp || link == kExpm1) {
    if (!IsInRange(base_score, labels, 0)) {
      Reject("base_score is ", base_score, ", but like a label it must be in range: ", name, " ",
             Requirement(labels, 0));
    }
    return link == kExp ? Log(base_score) : Log1p(base_score);
  }
  if (link != kSigmoid) return base_score;
  if (base_score < 0 || base_score > 1) {
    Reject("base_score is ", base_score, ", but ", name, " needs a probability, from 0 to 1");
  }
  return Logit(base_score);
}

// XGBoost bounds a probability from 3.2 on, and a mean that may be zero from 3.5 on.
float Objective::StorableScore(float base_score) const {
  if (link == kSigmoid && base_score >= 0 && base_score <= 1) {
    return std::clamp(base_score, kProbabilityFloor, 1 - kProbabilityFloor);
  }
  const bool is_bounded = link == kExp && labels == kNotNegative && base_score >= 0;
  return is_bounded ? std::max(base_score, kProbabilityFloor) : base_score;
}

void RequireLabelsIn(LabelRange range, size_t classes, std::string_view user, LabelPasses& passes) {
  const std::optional<size_t> place =
      range == kAny ? std::nullopt : passes.FirstOutside(range, classes);
  if (!place) return;
  // All the digits that matter, or 1.0000001 would be refused as "1".
  Reject("row ", *place % passes.data().rows(), ": label ",
         FloatText(passes.data().labels()[*place]), " is out of range; ", user, " ",
         Requirement(range, classes));
}

}  // namespace reproboost
