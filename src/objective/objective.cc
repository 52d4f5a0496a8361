#include "src/objective/objective.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using enum InterceptRule;
using enum LabelRange;
using enum Link;

template <typename ChosenLoss>
Objective WithPositiveWeight(Settings& settings, Link link, LabelRange labels, std::string metric) {
  const auto given = settings.Take("scale_pos_weight");
  const float scale = given ? given->NonNegative() : 1;
  // Only a Newton step sees the scale.
  const InterceptRule intercept = std::abs(scale - 1) > 1e-6F ? kNewtonStep : kMeanLabel;
  return {{},
          ChosenLoss{{scale}},
          link,
          labels,
          intercept,
          std::move(metric),
          {"reg_loss_param", {{"scale_pos_weight", FloatText(scale)}}}};
}

Objective MultiClass(Settings& settings) {
  const auto given = settings.Take("num_class");
  if (!given) Reject("a multi-class objective needs the parameter 'num_class'");
  const auto classes = static_cast<size_t>(given->Integer(2, kMaxOutputs));
  return {{},
          Softmax{classes},
          kSoftmax,
          kClass,
          kClassShares,
          "mlogloss",
          {"softmax_multiclass_param", {{"num_class", Concat(classes)}}},
          classes};
}

Objective PoissonCounts(Settings& settings) {
  // The trees have this parameter too, and take this default with it.
  const float step = settings.TakeOr("max_delta_step", "0.7").NonNegative();
  return {{},
          Poisson{step},
          kExp,
          kNotNegative,
          kMeanLabel,
          "poisson-nloglik",
          {"poisson_regression_param", {{"max_delta_step", FloatText(step)}}}};
}

Objective TweedieRegression(Settings& settings) {
  const auto given = settings.Take("tweedie_variance_power");
  const float power = given ? given->NonNegative() : 1.5F;
  if (given && (power < 1 || power >= 2)) given->Require("at least 1 and below 2");
  return {{},
          Tweedie{power},
          kExp,
          kNotNegative,
          kMeanLabel,
          Concat("tweedie-nloglik@", FloatText(power)),
          {"tweedie_regression_param", {{"tweedie_variance_power", FloatText(power)}}}};
}

Objective HuberRegression(Settings& settings) {
  const float slope = ParseHuberSlope(settings);
  return {{},
          PseudoHuber{slope},
          kIdentity,
          kAny,
          kNewtonStep,
          "mphe",
          {"pseudo_huber_param", {{"huber_slope", FloatText(slope)}}}};
}

Objective QuantileRegression(Settings& settings) {
  const std::vector<float> alphas = ParseQuantiles(settings, "reg:quantileerror");
  return {{},
          QuantileError{},
          kSorted,
          kAny,
          kQuantile,
          "quantile",
          {"quantile_loss_param", {{"quantile_alpha", Concat("[", FloatsText(alphas), "]")}}},
          0,
          alphas};
}

struct ObjectiveRecipe {
  std::string_view name;
  Objective (*make)(Settings&);
};

// clang-format off
constexpr auto kObjectiveRecipes = std::to_array<ObjectiveRecipe>({
    {"reg:squarederror", [](Settings& settings) {
       return WithPositiveWeight<SquaredError>(settings, kIdentity, kAny, "rmse"); }},
    {"reg:squaredlogerror", [](Settings& /*settings*/) {
       return Objective{{}, SquaredLogError{}, kIdentity, kAboveMinusOne, kNewtonStep, "rmsle"}; }},
    {"reg:logistic", [](Settings& settings) {
       return WithPositiveWeight<Logistic>(settings, kSigmoid, kZeroToOne, "rmse"); }},
    {"reg:pseudohubererror", HuberRegression},
    {"reg:absoluteerror", [](Settings& /*settings*/) {
       return Objective{{}, AbsoluteError{}, kIdentity, kAny, kNewtonStepFromMean, "mae"}; }},
    {"reg:quantileerror", QuantileRegression},
    {"reg:gamma", [](Settings& settings) {
       return WithPositiveWeight<Gamma>(settings, kExp, kPositive, "gamma-deviance"); }},
    {"reg:tweedie", TweedieRegression},
    {"count:poisson", PoissonCounts},
    {"binary:logistic", [](Settings& settings) {
       return WithPositiveWeight<Logistic>(settings, kSigmoid, kZeroToOne, "logloss"); }},
    {"binary:logitraw", [](Settings& settings) {
       return WithPositiveWeight<Logistic>(settings, kIdentity, kZeroToOne, "logloss"); }},
    {"binary:hinge", [](Settings& /*settings*/) {
       return Objective{{}, Hinge{}, kStep, kZeroOrOne, kNewtonStep, "error"}; }},
    {"multi:softprob", MultiClass},
    {"multi:softmax", MultiClass},
});
// clang-format on

constexpr auto kRecipeParams = std::to_array<std::string_view>(
    {"scale_pos_weight", "huber_slope", "quantile_alpha", "tweedie_variance_power"});

}  // namespace

size_t Objective::Outputs(size_t targets) const {
  const size_t fixed = std::max(classes, quantiles.size());
  if (fixed > 0 && targets > 1) {
    Reject(name, " needs one label per row, but there are ", targets);
  }
  const size_t outputs = std::max({fixed, targets, size_t{1}});
  if (outputs > kMaxOutputs)
    Reject("the model would have ", outputs, " outputs; the limit is ", kMaxOutputs);
  return outputs;
}

bool Objective::IsSmoothed() const {
  return std::holds_alternative<AbsoluteError>(loss) || std::holds_alternative<QuantileError>(loss);
}

Loss Objective::LossFor(size_t output, double mean_root_residual) const {
  if (!IsSmoothed()) return loss;
  const auto scale = static_cast<float>(mean_root_residual * mean_root_residual);
  return quantiles.empty() ? Loss(AbsoluteError{scale}) : QuantileError{quantiles[output], scale};
}

void Objective::CheckLabels(LabelPasses& passes) const {
  const std::optional<size_t> place =
      labels == kAny ? std::nullopt : passes.FirstOutside(labels, classes);
  if (!place) return;
  // All the digits that matter, or 1.0000001 would be refused as "1".
  Reject("row ", *place % passes.data().rows(), ": label ",
         FloatText(passes.data().labels()[*place]), " is out of range; ", name, " ",
         Requirement(labels, classes));
}

float Objective::MarginOf(float base_score) const {
  if (link == kExp) {
    if (!IsInRange(base_score, labels, 0)) {
      Reject("base_score is ", base_score, ", but like a label it must be in range: ", name, " ",
             Requirement(labels, 0));
    }
    return Log(base_score);
  }
  if (link != kSigmoid) return base_score;
  if (base_score < 0 || base_score > 1) {
    Reject("base_score is ", base_score, ", but ", name, " needs a probability, from 0 to 1");
  }
  return -Log(1 / StorableScore(base_score) - 1);
}

// XGBoost bounds a probability from 3.2 on, and a mean that may be zero from 3.5 on.
float Objective::StorableScore(float base_score) const {
  if (link == kSigmoid && base_score >= 0 && base_score <= 1) {
    return std::clamp(base_score, kProbabilityFloor, 1 - kProbabilityFloor);
  }
  const bool is_bounded = link == kExp && labels == kNotNegative && base_score >= 0;
  return is_bounded ? std::max(base_score, kProbabilityFloor) : base_score;
}

Objective ParseObjective(Settings& settings) {
  const auto classes = settings.Take("num_class");
  const bool has_classes = classes && !classes->Means("0") && !classes->Means("1");
  const Setting name =
      settings.TakeOr("objective", has_classes ? "multi:softmax" : "reg:squarederror");
  const auto* recipe = std::ranges::find(kObjectiveRecipes, name.text, &ObjectiveRecipe::name);
  if (recipe == kObjectiveRecipes.end()) name.Require("one of ", Listed(ObjectiveNames()));
  Objective objective = recipe->make(settings);
  objective.name = recipe->name;
  if (has_classes && objective.classes == 0) {
    classes->Require("left out unless the objective is multi:softprob or multi:softmax");
  }
  return objective;
}

std::vector<std::string_view> ObjectiveNames() {
  std::vector<std::string_view> names(kObjectiveRecipes.size());
  std::ranges::transform(kObjectiveRecipes, names.begin(), &ObjectiveRecipe::name);
  return names;
}

bool IsParamOfSomeObjective(std::string_view name) {
  return std::ranges::count(kRecipeParams, name) != 0;
}

float ParseHuberSlope(Settings& settings) {
  const auto given = settings.Take("huber_slope");
  if (given && given->NonNegative() == 0) given->Require("above 0");
  return given ? given->NonNegative() : 1;
}

std::vector<float> ParseQuantiles(Settings& settings, std::string_view needed_by) {
  const auto given = settings.Take("quantile_alpha");
  if (!given) Reject(needed_by, " needs the parameter 'quantile_alpha'");
  std::vector<float> alphas = given->Floats();
  if (!std::ranges::is_sorted(alphas) || alphas.front() < 0 || alphas.back() > 1) {
    given->Require("one or more numbers from 0 to 1, in ascending order");
  }
  return alphas;
}

}  // namespace reproboost
