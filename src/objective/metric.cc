#include "src/objective/metric.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using enum TermKind;

struct MetricRecipe {
  std::string_view name;
  std::variant<TermKind, Curve> measure;
};

constexpr auto kMetricRecipes = std::to_array<MetricRecipe>({
    {"rmse", kSquaredError},
    {"rmsle", kSquaredLogError},
    {"mae", kAbsoluteError},
    {"mape", kRelativeError},
    {"mphe", kPseudoHuber},
    {"quantile", kPinball},
    {"logloss", kLogLoss},
    {"error", kMistake},
    {"poisson-nloglik", kPoisson},
    {"gamma-deviance", kGammaDeviance},
    {"gamma-nloglik", kGamma},
    {"tweedie-nloglik", kTweedie},
    {"mlogloss", kClassLogLoss},
    {"merror", kClassMistake},
    {"auc", Curve::kRoc},
    {"aucpr", Curve::kPrecisionRecall},
});

Metric ParseMetric(const Setting& setting, Settings& settings) {
  const size_t at = setting.text.find('@');
  const std::string name = setting.text.substr(0, at);
  const auto* recipe = std::ranges::find(kMetricRecipes, name, &MetricRecipe::name);
  if (recipe == kMetricRecipes.end()) setting.Require("one of ", Listed(MetricNames()));
  const bool has_number = at != std::string::npos;
  if (has_number && name != "error" && name != "tweedie-nloglik") setting.Require("just ", name);
  if (const auto* curve = std::get_if<Curve>(&recipe->measure)) return {name, *curve};

  Metric metric{name, std::nullopt, std::get<TermKind>(recipe->measure)};
  const float number =
      has_number ? ParseNumber<float>(setting.text.substr(at + 1)).value_or(NAN) : 0.5F;
  if (metric.term == kMistake && !std::isfinite(number)) setting.Require("error or error@NUMBER");
  const bool is_tweedie_power = number >= 1 && number < 2;
  if (metric.term == kTweedie && !is_tweedie_power) {
    setting.Require("tweedie-nloglik@POWER, with a power of at least 1 and below 2");
  }
  if (number != 0.5F) metric.name = Concat(name, "@", number);
  if (metric.term == kMistake || metric.term == kTweedie) metric.parameters = {number};
  if (metric.term == kPseudoHuber) metric.parameters = {ParseHuberSlope(settings)};
  if (metric.term == kPinball) metric.parameters = ParseQuantiles(settings, "the metric quantile");
  return metric;
}

}  // namespace

std::vector<Term> Metric::Terms(const Objective& objective, size_t outputs) const {
  if (curve) {
    if (objective.quantiles.size() > 1) Reject("the metric ", name, " does not fit quantiles");
    return {};
  }
  const bool is_for_classes = term == kClassLogLoss || term == kClassMistake;
  if (is_for_classes != (objective.classes > 0)) {
    Reject("the metric ", name, " does not fit ", objective.name,
           is_for_classes ? "; use logloss or error" : "; use mlogloss, merror, auc or aucpr");
  }
  if (is_for_classes) return {{term, 0, objective.link}};
  const size_t quantiles = term == kPinball ? parameters.size() : 1;
  if (quantiles != std::max<size_t>(objective.quantiles.size(), 1)) {
    Reject("the metric ", name, " needs ", quantiles, " prediction(s) for each label, which ",
           objective.name, " does not give here");
  }
  std::vector<Term> terms;
  for (size_t output = 0; output < outputs; ++output) {
    const float parameter = parameters.empty() ? 0 : parameters[output % parameters.size()];
    terms.push_back({term, parameter, objective.link, output, objective.TargetOf(output)});
  }
  return terms;
}

double Metric::FromMean(double mean) const {
  if (term == kSquaredError || term == kSquaredLogError) return std::sqrt(mean);
  return term == kGammaDeviance ? 2 * mean : mean;
}

std::vector<Metric> ParseMetrics(Settings& settings, const Objective& objective) {
  std::vector<Setting> wanted = settings.TakeAll("eval_metric");
  const auto disable = settings.Take("disable_default_eval_metric");
  if (!(disable && disable->Flag()) && wanted.empty()) {
    wanted.push_back({"eval_metric", objective.default_metric});
  }
  std::vector<Metric> metrics;
  for (const Setting& setting : wanted) {
    Metric metric = ParseMetric(setting, settings);
    const auto namesake = std::ranges::find(metrics, metric.name, &Metric::name);
    if (namesake == metrics.end()) {
      metrics.push_back(metric);
    } else if (namesake->parameters != metric.parameters) {
      Reject("two metrics would be reported as ", metric.name, "; keep one");
    }
  }
  return metrics;
}

std::vector<std::string_view> MetricNames() {
  std::vector<std::string_view> names(kMetricRecipes.size());
  std::ranges::transform(kMetricRecipes, names.begin(), &MetricRecipe::name);
  return names;
}

}  // namespace reproboost
