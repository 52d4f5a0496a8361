#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <string>

#include <optional>
#include <utility>
#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"
#include "src/runtime/number_text.h"

namespace reproboost::reference {
namespace {

template <typename TermOf>
double SumOverRows(const Table& table, TermOf term_of) {
  std::vector<double> terms;
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.Weight(row) > 0) terms.push_back(term_of(row));
  }
  return Sum(terms);
}

double TotalWeight(const Table& table) {
  return SumOverRows(table, [&](size_t row) { return table.Weight(row); });
}

template <typename ValueOf>
float WeightedMean(const Table& table, ValueOf value_of) {
  const auto term = [&](size_t row) {
    return double{table.Weight(row)} * value_of(table.labels[row]);
  };
  return static_cast<float>(SumOverRows(table, term) / TotalWeight(table));
}

float Parameter(const Objective& objective, const std::string& name, float absent = 0) {
  const std::map<std::string, std::string>& values = objective.settings.values;
  return values.contains(name) ? ParseNumber<float>(values.at(name)).value_or(absent) : absent;
}

bool IsLogistic(std::string_view name) {
  return name == "binary:logistic" || name == "reg:logistic";
}
bool HasLogLink(std::string_view name) {
  return name == "count:poisson" || name == "reg:gamma" || name == "reg:tweedie" ||
         name.starts_with("survival:");
}
float Probability(float margin) { return 1.0F / (Exp(std::min(-margin, 88.7F)) + 1.0F); }

// Before weighting.
GradientPair Derivatives(const Objective& objective, float m, float y) {
  const std::string_view name = objective.name;
  if (name == "reg:squarederror") return {m - y, 1};
  if (name == "reg:squaredlog1perror") return {m - Log1p(y), 1};
  if (name == "count:poisson") return {Exp(m) - y, Exp(m + Parameter(objective, "max_delta_step"))};
  if (name == "reg:gamma") return {1.0F - y / Exp(m), y / Exp(m)};
  if (name == "reg:tweedie") {
    const float rho = Parameter(objective, "tweedie_variance_power");
    return {-y * Exp((1 - rho) * m) + Exp((2 - rho) * m),
            -y * (1 - rho) * Exp((1 - rho) * m) + (2 - rho) * Exp((2 - rho) * m)};
  }
  if (name == "reg:pseudohubererror") {
    const float slope = Parameter(objective, "huber_slope");
    const float z = m - y;
    const float root = std::sqrt(1 + z * z / (slope * slope));
    return {z / root, slope * slope / ((slope * slope + z * z) * root)};
  }
  if (name == "reg:squaredlogerror") {
    const float p = std::max(m, static_cast<float>(-1 + 1e-6));
    const double base = p + 1;
    const auto h = static_cast<float>((-Log1p(p) + Log1p(y) + 1) / (base * base));
    return {(Log1p(p) - Log1p(y)) / (p + 1), std::max(h, 1e-6F)};
  }
  const float p = Probability(m);
  return {p - y, std::max(p * (1.0F - p), 1e-16F)};
}

// Where XGBoost 3.5 differs from 3.4, but for softmax.
std::optional<GradientPair> GradientOf35(const Objective& objective, float m, float y, float w) {
  if (objective.name == "count:poisson") return {{(Exp(m) - y) * w, (2 * Exp(m) + y) * w / 3}};
  if (objective.name == "reg:gamma")
    return {{(1 - y / Exp(m)) * w, (2 * (y / Exp(m)) + 1) / 3 * w}};
  if (objective.name == "reg:tweedie") {
    const float rho = Parameter(objective, "tweedie_variance_power");
    const float a = y * Exp((1 - rho) * m);
    const float b = Exp((2 - rho) * m);
    return {{(b - a) * w, (rho * a + (3 - rho) * b) * w / 3}};
  }
  if (objective.name != "reg:pseudohubererror") return std::nullopt;
  const float slope = Parameter(objective, "huber_slope");
  const double z = m - y;
  const float curvature = slope / static_cast<float>(std::sqrt(double{slope} * slope + z * z));
  return {{(m - y) * curvature * w, curvature * w}};
}

// Each prediction is the one before, and a gap that its own margin gives.
GradientPair ExpectileGradient(std::span<const float> alphas, const std::vector<float>& margins,
                               size_t output, float y, float w) {
  std::vector<float> predictions = {margins.front()};
  for (size_t k = 1; k < margins.size(); ++k)
    predictions.push_back(predictions.back() + (1e-6F + SoftPlus(margins[k])));
  GradientPair sum{};
  for (size_t k = margins.size(); k-- > output;) {
    const float side = predictions[k] >= y ? 1 - alphas[k] : alphas[k];
    sum = {sum.g + side * (predictions[k] - y) * w, sum.h + side * w};
  }
  const float slope = output == 0 ? 1 : Probability(margins[output]);
  return {slope * sum.g, slope * slope * sum.h};
}

GradientPair NormalGradient(const std::vector<float>& margins, size_t output, double y, double w) {
  const double z = margins[0] - y;
  const double precision =
      WideExp(std::clamp<double>(-margins[1], -88.72283905206835, 88.72283905206835));
  const double square = (z * z + FLT_EPSILON) * precision;
  const double g = output == 0 ? w * z * precision : w * ((1 - square) / 2);
  const double h = output == 0 ? w * precision : w * ((1 + 2 * square) / 6);
  const double scale = std::min(0x1p63 / std::max(std::abs(g), h), 1.0);
  return {static_cast<float>(g * scale), static_cast<float>(h * scale)};
}

GradientPair RowGradient(const Objective& objective, size_t output, float scale, float m, float y,
                         float w) {
  if (objective.name == "binary:hinge") {
    const float sign = y == 1 ? 1 : -1;
    return m * sign < 1 ? GradientPair{-sign * w, w} : GradientPair{0, FLT_MIN};
  }
  if (objective.name == "reg:absoluteerror") {
    const double z = m - y;
    const auto norm = static_cast<float>(std::sqrt(z * z + double{scale} * scale));
    const float curvature = norm == 0 ? 1 : scale / norm;
    return {w * (m - y) * curvature, w * curvature};
  }
  if (objective.name == "reg:quantileerror") {
    if (scale == 0) return {0, 0};
    const float x = (m - y) / (0.04F * scale);
    const float g = 0.5F * scale * (Tanh(x) + 1.0F - 2.0F * objective.quantiles[output]);
    return {w * g, w * (0.5F / 0.04F * std::max(x == 0 ? 1 : Tanh(x) / x, 3e-4F))};
  }
  if (y == 1) w *= Parameter(objective, "scale_pos_weight", 1);
  const GradientPair pair = Derivatives(objective, m, y);
  return {pair.g * w, pair.h * w};
}

std::vector<GradientPair> ClassGradients(const std::vector<float>& margins, float label,
                                         float weight, bool is_of_35) {
  const float largest = std::ranges::max(margins);
  double total = 0;
  for (const float margin : margins) total += Exp(margin - largest);
  std::vector<GradientPair> pairs;
  for (const float margin : margins) {
    const float p = Exp(margin - largest) / static_cast<float>(total);
    const float target = static_cast<size_t>(label) == pairs.size() ? 1 : 0;
    const float h = is_of_35 ? std::abs(p - target) : 2.0F * p * (1.0F - p);
    pairs.push_back({(p - target) * weight, std::max(h * weight, 1e-16F)});
  }
  return pairs;
}

GradientPair GradientOfRow(const Table& table, const Params& params, size_t row,
                           const std::vector<float>& margins, size_t output, float scale) {
  const Objective& objective = params.objective;
  const bool is_of_35 = params.algorithm.version >= 3;
  const float y = table.labels[row];
  const float w = table.Weight(row);
  if (objective.classes > 0) return ClassGradients(margins, y, w, is_of_35)[output];
  if (objective.name == "reg:expectileerror")
    return ExpectileGradient(objective.quantiles, margins, output, y, w);
  if (objective.name == "reg:normal") return NormalGradient(margins, output, y, w);
  if (objective.name == "survival:aft") {
    const auto [g, h] = FailureTimeGradient(objective, margins[0], table.lower_bounds[row],
                                            table.upper_bounds[row]);
    return {g * w, h * w};
  }
  const auto newer = is_of_35 ? GradientOf35(objective, margins[output], y, w) : std::nullopt;
  return newer ? *newer : RowGradient(objective, output, scale, margins[output], y, w);
}

float NewtonStep(const Table& table, const Params& params, float margin) {
  const Gradients pairs = GradientsOf(table, params, {std::vector(table.rows(), margin)})[0];
  const double g = SumOverRows(table, [&](size_t row) { return pairs[row].g; });
  const double h = SumOverRows(table, [&](size_t row) { return pairs[row].h; });
  return static_cast<float>(-g / std::max<double>(h, 1e-6F));
}

// For unequal weights that 30 bits hold. Tests hold the other case to stock XGBoost.
float WeightedQuantile(const Table& table, float alpha) {
  float lowest = FLT_MAX;
  for (const float label : table.labels) {
    const auto weight_up_to = [&](size_t row) {
      return table.labels[row] <= label ? table.Weight(row) : 0;
    };
    if (label < lowest && SumOverRows(table, weight_up_to) >= alpha * TotalWeight(table))
      lowest = label;
  }
  return lowest;
}

std::vector<float> FirstExpectiles(const Table& table, Params params, float mean) {
  std::vector<float> scores;
  for (const float alpha : std::exchange(params.objective.quantiles, {})) {
    params.objective.quantiles = {alpha};
    scores.push_back(std::max(mean + NewtonStep(table, params, mean),
                              scores.empty() ? -FLT_MAX : scores.back()));
  }
  return scores;
}

// Empty unless the objective has a rule of its own under this algorithm version.
std::vector<float> ParticularScores(const Table& table, const Params& params, float mean) {
  const std::string_view name = params.objective.name;
  const bool is_of_35 = params.algorithm.version >= 3;
  if (name.starts_with("rank:")) return {0};
  if (name.starts_with("survival:")) return {name == "survival:cox" ? 1 : 0.5F};
  if (name == "reg:expectileerror") return FirstExpectiles(table, params, mean);
  if (name == "reg:normal") {
    const double squares = SumOverRows(table, [&](size_t row) {
      const double residual = double{table.labels[row]} - mean;
      return residual * residual * table.Weight(row);
    });
    return {mean, static_cast<float>(WideLog(squares / TotalWeight(table) + FLT_EPSILON))};
  }
  if (name == "reg:squaredlog1perror" || (is_of_35 && name == "reg:squaredlogerror")) {
    return {Expm1(WeightedMean(table, [](float label) { return Log1p(label); }))};
  }
  if (!is_of_35) return {};
  if (name == "reg:absoluteerror") return {WeightedQuantile(table, 0.5F)};
  if (name == "binary:hinge") return {mean == 0.5F ? 0 : (mean > 0.5F ? 1.0F : -1.0F)};
  if (!IsLogistic(name)) return {};
  const double scale = Parameter(params.objective, "scale_pos_weight");
  const auto weight = [&](size_t row) {
    return table.Weight(row) * (table.labels[row] == 1 ? scale : 1);
  };
  const double positive =
      SumOverRows(table, [&](size_t row) { return weight(row) * table.labels[row]; });
  return {static_cast<float>(positive / SumOverRows(table, weight))};
}

}  // namespace

std::vector<float> BaseScoreOf(const Table& table, const Params& params) {
  const Objective& objective = params.objective;
  const std::string_view name = objective.name;
  const float mean = WeightedMean(table, [](float label) { return label; });
  std::vector<float> scores = ParticularScores(table, params, mean);
  if (!scores.empty()) return scores;
  for (const float alpha : objective.quantiles) scores.push_back(WeightedQuantile(table, alpha));
  for (size_t k = 0; k < objective.classes; ++k) {
    const auto is_class = [&](float label) { return static_cast<size_t>(label) == k ? 1.0 : 0.0; };
    scores.push_back(Log(WeightedMean(table, is_class) + 1e-6F));
  }
  if (objective.classes > 0) {
    const std::vector<double> wide(scores.begin(), scores.end());
    const auto centre = static_cast<float>(Sum(wide) / static_cast<double>(wide.size()));
    for (float& score : scores) score -= centre;
  }
  if (!scores.empty()) return scores;

  if (name == "reg:absoluteerror") return {mean + NewtonStep(table, params, mean)};
  if (name == "binary:hinge") return {NewtonStep(table, params, 0) > 0 ? 1.0F : 0.0F};
  if (name != "reg:squaredlogerror" && name != "reg:pseudohubererror" &&
      Parameter(objective, "scale_pos_weight", 1) == 1) {
    return {mean};
  }
  const float step = NewtonStep(table, params, 0);
  if (HasLogLink(name)) return {Exp(step)};
  return {IsLogistic(name) ? Probability(step) : step};
}

Margins StartingMargins(const Table& table, const Objective& objective,
                        std::span<const float> base_score) {
  Margins margins;
  for (float score : base_score) {
    if (IsLogistic(objective.name)) {
      score = -Log(1.0F / std::min(std::max(score, 1e-6F), 1.0F - 1e-6F) - 1.0F);
    }
    if (objective.name == "reg:squaredlog1perror") score = Log1p(score);
    if (objective.name == "reg:expectileerror" && !margins.empty()) {
      const float gap = std::max(score - base_score[margins.size() - 1] - 1e-6F, 1e-6F);
      score = gap + Log(-Expm1(-gap));
    }
    margins.emplace_back(table.rows(), HasLogLink(objective.name) ? Log(score) : score);
  }
  return margins;
}

std::vector<Gradients> GradientsOf(const Table& table, const Params& params,
                                   const Margins& margins) {
  Bias bias;
  return GradientsOf(table, params, margins, 0, bias);
}

std::vector<Gradients> GradientsOf(const Table& table, const Params& params, const Margins& margins,
                                   size_t round, Bias& bias) {
  const Objective& objective = params.objective;
  if (objective.pairs) return {PairGradients(table, params, margins.front(), round, bias)};
  if (objective.name == "survival:cox") return {CoxGradientsOf(table, margins.front())};
  std::vector<float> scales;
  for (const std::vector<float>& output : margins) {
    const auto root = [&](size_t row) {
      return table.Weight(row) * std::sqrt(std::abs(output[row] - table.labels[row]));
    };
    const double mean = objective.IsSmoothed() ? SumOverRows(table, root) / TotalWeight(table) : 0;
    scales.push_back(static_cast<float>(mean * mean));
  }
  std::vector<Gradients> gradients(margins.size(), Gradients(table.rows()));
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.Weight(row) == 0) continue;
    std::vector<float> own;
    for (const std::vector<float>& output : margins) own.push_back(output[row]);
    for (size_t k = 0; k < own.size(); ++k) {
      gradients[k][row] = GradientOfRow(table, params, row, own, k, scales[k]);
    }
  }
  return gradients;
}

}  // namespace reproboost::reference
