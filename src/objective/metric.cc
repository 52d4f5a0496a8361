#include "src/objective/metric.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

#include "src/objective/recipes.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

using enum TermKind;

struct MetricRecipe {
  std::string_view name;
  decltype(Metric::measure) measure;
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
    {"expectile", kExpectile},
    {"normal-nloglik", kNormal},
    {"aft-nloglik", kFailureTime},
    {"interval-regression-accuracy", kInsideBounds},
    {"cox-nloglik", Ordered::kPartialLikelihood},
    {"ams", Ordered::kSignificance},
    {"ndcg", QueryMetric{RankMeasure::kNdcg}},
    {"map", QueryMetric{RankMeasure::kMap}},
    {"pre", QueryMetric{RankMeasure::kPrecision}},
});

// Such as ndcg@10-. `rest` follows the name.
Metric ParseQueryMetric(const Setting& setting, std::string_view rest, QueryMetric metric,
                        Settings& settings) {
  metric.is_strict = rest.ends_with('-');
  rest.remove_suffix(metric.is_strict ? 1 : 0);
  if (!rest.empty()) {
    metric.depth = rest.front() == '@' ? ParseNumber<uint32_t>(rest.substr(1)).value_or(0) : 0;
  }
  if (metric.depth == 0) setting.Require("NAME, NAME@K, NAME- or NAME@K-, with a K of 1 or more");
  if (metric.measure != RankMeasure::kNdcg) return {setting.text, metric};
  metric.has_exponential_gain = ParseExponentialGain(settings);
  return {setting.text, metric, {metric.has_exponential_gain ? 1.0F : 0.0F}};
}

// What follows the @, for those that take it.
Metric WithNumber(const Setting& setting, Metric metric, std::optional<float> given) {
  const float number = given.value_or(NAN);
  if (metric.name == "error" && !std::isfinite(number)) setting.Require("error or error@NUMBER");
  const bool is_tweedie_power = number >= 1 && number < 2;
  if (metric.name == "tweedie-nloglik" && !is_tweedie_power) {
    setting.Require("tweedie-nloglik@POWER, with a power of at least 1 and below 2");
  }
  const bool is_share = number >= 0 && number <= 1;
  if (metric.name == "ams" && !is_share) setting.Require("ams@SHARE, with a share from 0 to 1");
  if (metric.name != "error" || number != 0.5F) metric.name = Concat(metric.name, "@", number);
  metric.parameters = {number};
  return metric;
}

Metric ParseMetric(const Setting& setting, Settings& settings) {
  const size_t at = setting.text.find('@');
  std::string name = setting.text.substr(0, at);
  if (name.ends_with('-')) name.pop_back();
  const auto* recipe = std::ranges::find(kMetricRecipes, name, &MetricRecipe::name);
  if (recipe == kMetricRecipes.end()) setting.Require("one of ", Listed(MetricNames()));
  const std::string_view rest = std::string_view(setting.text).substr(name.size());
  if (const auto* of_queries = std::get_if<QueryMetric>(&recipe->measure)) {
    return ParseQueryMetric(setting, rest, *of_queries, settings);
  }
  Metric metric{name, recipe->measure};
  if (name == "error" && rest.empty()) return WithNumber(setting, metric, 0.5F);
  if (name == "error" || name == "tweedie-nloglik" || name == "ams") {
    return WithNumber(setting, metric,
                      rest.starts_with('@') ? ParseNumber<float>(rest.substr(1)) : std::nullopt);
  }
  if (!rest.empty()) setting.Require("just ", name);
  if (name == "mphe") metric.parameters = {ParseHuberSlope(settings)};
  if (name == "quantile" || name == "expectile") {
    metric.parameters = ParseAlphas(settings, name + "_alpha", "the metric " + name);
  }
  if (name == "aft-nloglik") {
    const auto [noise, scale] = ParseFailureTime(settings);
    metric.parameters = {scale, static_cast<float>(noise)};
  }
  return metric;
}

}  // namespace

std::vector<Term> Metric::Terms(const Objective& objective, size_t outputs) const {
  const auto* kind = std::get_if<TermKind>(&measure);
  if (kind == nullptr) {
    const bool is_curve = std::holds_alternative<Curve>(measure);
    if (is_curve && objective.quantiles.size() > 1)
      Reject("the metric ", name, " does not fit quantiles");
    if (outputs > 1 && (!is_curve || (objective.classes == 0 && objective.fixed_outputs > 1))) {
      Reject("the metric ", name, " needs one prediction for each row, but there are ", outputs);
    }
    return {};
  }
  const TermKind term = *kind;
  const Link link = objective.LinkForMetrics();
  const bool is_for_classes = term == kClassLogLoss || term == kClassMistake;
  if (is_for_classes != (objective.classes > 0)) {
    Reject("the metric ", name, " does not fit ", objective.name,
           is_for_classes ? "; use logloss or error" : "; use mlogloss, merror, auc or aucpr");
  }
  if (is_for_classes) return {{term, 0, link}};
  const size_t needed = term == kPinball || term == kExpectile ? parameters.size()
                        : term == kNormal                      ? 2
                                                               : 1;
  if (needed != std::max<size_t>(objective.fixed_outputs, 1)) {
    Reject("the metric ", name, " needs ", needed, " prediction(s) for each label, which ",
           objective.name, " does not give here");
  }
  if (term == kNormal) return {{term, 0, link}};
  std::vector<Term> terms;
  for (size_t output = 0; output < outputs; ++output) {
    const float parameter = parameters.empty() ? 0 : parameters[output % needed];
    terms.push_back({term, parameter, link, output, objective.TargetOf(output)});
    if (term == kFailureTime) terms.back().noise = static_cast<Noise>(parameters.back());
  }
  return terms;
}

double Metric::FromMean(double mean) const {
  const TermKind term = std::get<TermKind>(measure);
  if (term == kSquaredError || term == kSquaredLogError) return std::sqrt(mean);
  return term == kGammaDeviance ? 2 * mean : mean;
}

ParamTexts Metric::Texts() const {
  const std::string stem = name.substr(0, name.find_first_of('@'));
  if (const auto* of_queries = std::get_if<QueryMetric>(&measure)) {
    if (of_queries->measure != RankMeasure::kNdcg) return {{"eval_metric", name}};
    const bool is_cut = of_queries->depth != QueryMetric{RankMeasure::kNdcg}.depth;
    return {{"eval_metric", Concat("ndcg", is_cut ? Concat("@", of_queries->depth) : "",
                                   of_queries->is_strict ? "-" : "")},
            {"ndcg_exp_gain", of_queries->has_exponential_gain ? "1" : "0"}};
  }
  ParamTexts texts = {{"eval_metric", stem}};
  if (stem != name) {
    texts.front().second += "@" + FloatText(parameters.front());
  } else if (name == "mphe") {
    texts.emplace_back("huber_slope", FloatText(parameters.front()));
  } else if (name == "quantile" || name == "expectile") {
    texts.emplace_back(name + "_alpha", "[" + FloatsText(parameters) + "]");
  } else if (name == "aft-nloglik") {
    texts.emplace_back("aft_loss_distribution_scale", FloatText(parameters.front()));
    texts.emplace_back("aft_loss_distribution", NameOf(static_cast<Noise>(parameters.back())));
  }
  return texts;
}

std::vector<Metric> ParseMetrics(Settings& settings, const Objective& objective) {
  std::vector<Setting> wanted = settings.TakeAll("eval_metric");
  const auto disable = settings.Take("disable_default_eval_metric");
  const bool takes_default = !(disable && disable->Flag()) && wanted.empty();
  if (takes_default) wanted.push_back({"eval_metric", objective.default_metric});
  std::vector<Metric> metrics;
  for (const Setting& setting : wanted) {
    Metric metric = ParseMetric(setting, settings);
    // As in XGBoost, the default ndcg goes as deep as the objective does.
    auto* of_queries = std::get_if<QueryMetric>(&metric.measure);
    if (takes_default && objective.pairs && of_queries->measure == RankMeasure::kNdcg) {
      of_queries->depth = objective.pairs->Depth();
    }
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
