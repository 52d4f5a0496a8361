#include "src/objective/recipes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "src/runtime/limits.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using enum InterceptRule;
using enum LabelRange;
using enum Link;

constexpr auto kNoises = std::to_array<std::string_view>({"normal", "logistic", "extreme"});

struct Order {
  Settings& settings;
  bool is_of_35;
};

// XGBoost 3.5 keeps scale_pos_weight for the logistic loss alone.
template <typename ChosenLoss>
Objective WithPositiveWeight(Order order, Link link, LabelRange labels, std::string metric) {
  constexpr bool kIsLogistic = std::is_same_v<ChosenLoss, Logistic>;
  const auto given =
      kIsLogistic || !order.is_of_35 ? order.settings.Take("scale_pos_weight") : std::nullopt;
  const float scale = given ? given->NonNegative() : 1;
  const bool is_scaled = std::abs(scale - 1) > 1e-6F;
  Objective objective{{},
                      ChosenLoss{{scale}},
                      link,
                      labels,
                      is_scaled ? kNewtonStep : kMeanLabel,
                      std::move(metric),
                      {"reg_loss_param", {{"scale_pos_weight", FloatText(scale)}}}};
  if (kIsLogistic && order.is_of_35) objective.intercept = kScaledMean;
  if (auto* gamma = std::get_if<Gamma>(&objective.loss)) gamma->is_halley = order.is_of_35;
  return objective;
}

Objective MultiClass(Order order) {
  const auto given = order.settings.Take("num_class");
  if (!given) Reject("a multi-class objective needs the parameter 'num_class'");
  const auto classes = static_cast<size_t>(given->Integer(2, kMaxOutputs));
  return {{},
          Softmax{classes, order.is_of_35},
          kSoftmax,
          kClass,
          kClassShares,
          "mlogloss",
          {"softmax_multiclass_param", {{"num_class", Concat(classes)}}},
          classes,
          classes};
}

Objective PoissonCounts(Order order) {
  // The trees have this parameter too, and take this default with it.
  const float step =
      order.settings.TakeOr("max_delta_step", order.is_of_35 ? "0" : "0.7").NonNegative();
  return {{},
          Poisson{step, order.is_of_35},
          kExp,
          kNotNegative,
          kMeanLabel,
          "poisson-nloglik",
          {"poisson_regression_param", {{"max_delta_step", FloatText(step)}}}};
}

Objective TweedieRegression(Order order) {
  const auto given = order.settings.Take("tweedie_variance_power");
  const float power = given ? given->NonNegative() : 1.5F;
  if (given && (power < 1 || power >= 2)) given->Require("at least 1 and below 2");
  return {{},
          Tweedie{power, order.is_of_35},
          kExp,
          kNotNegative,
          kMeanLabel,
          Concat("tweedie-nloglik@", FloatText(power)),
          {"tweedie_regression_param", {{"tweedie_variance_power", FloatText(power)}}}};
}

Objective HuberRegression(Order order) {
  const float slope = ParseHuberSlope(order.settings);
  return {{},
          PseudoHuber{slope, order.is_of_35},
          kIdentity,
          kAny,
          kNewtonStep,
          "mphe",
          {"pseudo_huber_param", {{"huber_slope", FloatText(slope)}}}};
}

// With an output for each of the quantiles or expectiles, as `kind` says.
Objective WithAlphas(Order order, const std::string& kind, Objective objective) {
  objective.quantiles = ParseAlphas(order.settings, kind + "_alpha", "reg:" + kind + "error");
  objective.fixed_outputs = objective.quantiles.size();
  objective.default_metric = kind;
  objective.settings = {kind + "_loss_param",
                        {{kind + "_alpha", Concat("[", FloatsText(objective.quantiles), "]")}}};
  return objective;
}

Objective FailureTimes(Order order) {
  const FailureTime loss = ParseFailureTime(order.settings);
  return {{},
          loss,
          kExp,
          kAny,
          kHalf,
          "aft-nloglik",
          {"aft_loss_param",
           {{"aft_loss_distribution", std::string(kNoises[static_cast<size_t>(loss.noise)])},
            {"aft_loss_distribution_scale", FloatText(loss.scale)}}},
          1};
}

Objective ProportionalHazards(Order /*order*/) {
  Objective objective{{}, {}, kExp, kAny, kZeroMargin, "cox-nloglik", {}, 1};
  objective.has_risk_sets = true;
  return objective;
}

template <RankMeasure kMeasure>
Objective Ranking(Order order) {
  Settings& settings = order.settings;
  LossSettings stored{"lambdarank_param", {}};
  const auto take = [&](const std::string& name, const std::string& default_text) {
    Setting given = settings.TakeOr(name, default_text);
    stored.values[name] = given.text;
    return given;
  };
  const auto flag = [&](const std::string& name, bool by_default) {
    const bool is_set = take(name, by_default ? "1" : "0").Flag();
    stored.values[name] = is_set ? "1" : "0";
    return is_set;
  };
  PairRule rule{kMeasure};
  const Setting method = take("lambdarank_pair_method", "topk");
  if (method.text != "topk" && method.text != "mean") method.Require("topk or mean");
  rule.samples = method.text == "mean";
  const Setting count = take("lambdarank_num_pair_per_sample", Concat(kEveryRank));
  rule.pairs = static_cast<uint32_t>(count.Integer(1, kEveryRank));
  stored.values[count.name] = Concat(rule.pairs);
  if (rule.pairs == kEveryRank) rule.pairs = rule.samples ? 1 : kDefaultRanks;
  rule.normalizes = flag("lambdarank_normalization", true);
  rule.boosts_near_scores = flag("lambdarank_score_normalization", true);
  rule.has_exponential_gain = flag("ndcg_exp_gain", true);
  rule.is_unbiased = flag("lambdarank_unbiased", false);
  rule.bias_norm = take("lambdarank_bias_norm", "1").NonNegative();
  stored.values["lambdarank_bias_norm"] = FloatText(rule.bias_norm);

  const LabelRange gains = rule.has_exponential_gain ? kRelevance : kNotNegative;
  const LabelRange labels = kMeasure == RankMeasure::kNdcg  ? gains
                            : kMeasure == RankMeasure::kMap ? kZeroOrOne
                                                            : kAny;
  const std::string metric = Concat(kMeasure == RankMeasure::kMap ? "map" : "ndcg",
                                    rule.samples ? "" : Concat("@", rule.pairs));
  Objective objective{{}, {}, kIdentity, labels, kZeroMargin, metric, stored, 1};
  objective.pairs = rule;
  return objective;
}

struct ObjectiveRecipe {
  std::string_view name;
  Objective (*make)(Order);
};

// clang-format off
constexpr auto kObjectiveRecipes = std::to_array<ObjectiveRecipe>({
    {"reg:squarederror", [](Order order) {
       return WithPositiveWeight<SquaredError>(order, kIdentity, kAny, "rmse"); }},
    {"reg:squaredlogerror", [](Order order) {
       return Objective{{}, SquaredLogError{}, kIdentity, kAboveMinusOne,
                        order.is_of_35 ? kMeanLog1p : kNewtonStep, "rmsle"}; }},
    {"reg:squaredlog1perror", [](Order /*order*/) {
       return Objective{{}, SquaredLog1pError{}, kExpm1, kAboveMinusOne, kMeanLog1p, "rmsle"}; }},
    {"reg:logistic", [](Order order) {
       return WithPositiveWeight<Logistic>(order, kSigmoid, kZeroToOne, "rmse"); }},
    {"reg:pseudohubererror", HuberRegression},
    {"reg:absoluteerror", [](Order order) {
       return Objective{{}, AbsoluteError{}, kIdentity, kAny,
                        order.is_of_35 ? kQuantileOfRows : kNewtonStepFromMean, "mae"}; }},
    {"reg:quantileerror", [](Order order) {
       return WithAlphas(order, "quantile", {{}, QuantileError{}, kSorted, kAny,
                                             order.is_of_35 ? kQuantileOfRows : kQuantile, ""}); }},
    {"reg:expectileerror", [](Order order) {
       return WithAlphas(order, "expectile", {{}, Expectiles{}, kCumulative, kAny, kExpectile, ""}); }},
    {"reg:normal", [](Order /*order*/) {
       return Objective{{}, NormalLikelihood{}, kIdentity, kAny, kMeanAndLogVariance,
                        "normal-nloglik", {}, 2}; }},
    {"reg:gamma", [](Order order) {
       return WithPositiveWeight<Gamma>(order, kExp, kPositive, "gamma-deviance"); }},
    {"reg:tweedie", TweedieRegression},
    {"count:poisson", PoissonCounts},
    {"binary:logistic", [](Order order) {
       return WithPositiveWeight<Logistic>(order, kSigmoid, kZeroToOne, "logloss"); }},
    {"binary:logitraw", [](Order order) {
       return WithPositiveWeight<Logistic>(order, kIdentity, kZeroToOne, "logloss"); }},
    {"binary:hinge", [](Order order) {
       return Objective{{}, Hinge{}, kStep, kZeroOrOne, order.is_of_35 ? kMajority : kNewtonStep,
                        "error"}; }},
    {"multi:softprob", MultiClass},
    {"multi:softmax", MultiClass},
    {"rank:ndcg", Ranking<RankMeasure::kNdcg>},
    {"rank:map", Ranking<RankMeasure::kMap>},
    {"rank:pairwise", Ranking<RankMeasure::kPairs>},
    {"survival:cox", ProportionalHazards},
    {"survival:aft", FailureTimes},
});
// clang-format on

constexpr auto kRecipeParams = std::to_array<std::string_view>(
    {"scale_pos_weight", "huber_slope", "quantile_alpha", "expectile_alpha",
     "tweedie_variance_power", "aft_loss_distribution", "aft_loss_distribution_scale",
     "lambdarank_bias_norm", "lambdarank_normalization", "lambdarank_num_pair_per_sample",
     "lambdarank_pair_method", "lambdarank_score_normalization", "lambdarank_unbiased",
     "ndcg_exp_gain"});

float PositiveOrOne(Settings& settings, const std::string& name) {
  const auto given = settings.Take(name);
  if (given && given->NonNegative() == 0) given->Require("above 0");
  return given ? given->NonNegative() : 1;
}

}  // namespace

Objective ParseObjective(Settings& settings, Formulas formulas) {
  const auto classes = settings.Take("num_class");
  const bool has_classes = classes && !classes->Means("0") && !classes->Means("1");
  const Setting name =
      settings.TakeOr("objective", has_classes ? "multi:softmax" : "reg:squarederror");
  const auto* recipe = std::ranges::find(kObjectiveRecipes, name.text, &ObjectiveRecipe::name);
  if (recipe == kObjectiveRecipes.end()) name.Require("one of ", Listed(ObjectiveNames()));
  Objective objective = recipe->make({settings, formulas == Formulas::kOf35});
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

float ParseHuberSlope(Settings& settings) { return PositiveOrOne(settings, "huber_slope"); }

std::vector<float> ParseAlphas(Settings& settings, const std::string& name,
                               std::string_view needed_by) {
  const auto given = settings.Take(name);
  if (!given) Reject(needed_by, " needs the parameter '", name, "'");
  std::vector<float> alphas = given->Floats();
  if (!std::ranges::is_sorted(alphas) || alphas.front() < 0 || alphas.back() > 1) {
    given->Require("one or more numbers from 0 to 1, in ascending order");
  }
  return alphas;
}

FailureTime ParseFailureTime(Settings& settings) {
  const Setting name = settings.TakeOr("aft_loss_distribution", "normal");
  const auto* noise = std::ranges::find(kNoises, name.text);
  if (noise == kNoises.end()) name.Require("one of ", Listed(kNoises));
  return {static_cast<Noise>(noise - kNoises.begin()),
          PositiveOrOne(settings, "aft_loss_distribution_scale")};
}

std::string_view NameOf(Noise noise) { return kNoises.at(static_cast<size_t>(noise)); }

bool ParseExponentialGain(Settings& settings) {
  return settings.TakeOr("ndcg_exp_gain", "1").Flag();
}

}  // namespace reproboost
