#include <algorithm>
#include <cmath>
#include <map>
#include <variant>

#include "src/numeric/elementary.h"
#include "tests/support/reference/reference.h"

namespace reproboost::reference {
namespace {

template <typename ValueOf>
float WeightedMean(const Table& table, ValueOf value_of) {
  std::vector<double> terms;
  std::vector<double> weights;
  for (size_t row = 0; row < table.rows(); ++row) {
    weights.push_back(table.Weight(row));
    terms.push_back(weights.back() * value_of(table.labels[row]));
  }
  return static_cast<float>(Sum(terms) / Sum(weights));
}

std::vector<GradientPair> RowGradients(const Loss& loss, const std::vector<float>& margins,
                                       float label, float weight) {
  if (std::holds_alternative<SquaredError>(loss)) return {{(margins[0] - label) * weight, weight}};
  if (std::holds_alternative<Logistic>(loss)) {
    const float p = 1.0F / (Exp(std::min(-margins[0], 88.7F)) + 1.0F);
    return {{(p - label) * weight, std::max(p * (1.0F - p), 1e-16F) * weight}};
  }
  const float largest = std::ranges::max(margins);
  double total = 0;
  for (const float margin : margins) total += Exp(margin - largest);
  std::vector<GradientPair> pairs;
  for (const float margin : margins) {
    const float p = Exp(margin - largest) / static_cast<float>(total);
    const float target = static_cast<size_t>(label) == pairs.size() ? 1 : 0;
    pairs.push_back({(p - target) * weight, std::max(2.0F * p * (1.0F - p) * weight, 1e-16F)});
  }
  return pairs;
}

struct Exponents {
  int largest = 0;
  int limbs = 1;
};

Exponents ExponentsOf(const Gradients& gradients, float GradientPair::* side) {
  std::map<int, int64_t> votes;
  int64_t total = 0;
  for (const GradientPair& pair : gradients) {
    if (pair.*side == 0) continue;
    int exponent = 0;
    std::frexp(pair.*side, &exponent);
    const double capped = std::min(std::abs(pair.h), 1.0F);
    const int64_t vote = std::max<int64_t>(std::llrint(std::ldexp(capped, 30)), 1);
    votes[exponent] += vote;
    total += vote;
  }
  int64_t seen = 0;
  for (const auto& [exponent, count] : votes) {
    seen += count;
    const int largest = votes.rbegin()->first;
    if (2 * seen >= total) {
      return {largest, static_cast<int>(std::ceil((largest - exponent + 12) / 30.0))};
    }
  }
  return {};
}

}  // namespace

std::vector<float> BaseScoreOf(const Table& table, const Loss& loss) {
  const auto* softmax = std::get_if<Softmax>(&loss);
  if (softmax == nullptr) return {WeightedMean(table, [](float label) { return label; })};
  std::vector<float> scores;
  for (size_t k = 0; k < softmax->classes; ++k) {
    const auto is_class = [&](float label) { return static_cast<size_t>(label) == k ? 1.0 : 0.0; };
    scores.push_back(Log(WeightedMean(table, is_class) + 1e-6F));
  }
  const std::vector<double> wide(scores.begin(), scores.end());
  const auto mean = static_cast<float>(Sum(wide) / static_cast<double>(wide.size()));
  for (float& score : scores) score -= mean;
  return scores;
}

Margins StartingMargins(const Table& table, const Loss& loss, std::span<const float> base_score) {
  Margins margins;
  for (float score : base_score) {
    if (std::holds_alternative<Logistic>(loss)) {
      score = -Log(1.0F / std::min(std::max(score, 1e-6F), 1.0F - 1e-6F) - 1.0F);
    }
    margins.emplace_back(table.rows(), score);
  }
  return margins;
}

std::vector<Gradients> GradientsOf(const Table& table, const Loss& loss, const Margins& margins) {
  std::vector<Gradients> gradients(margins.size(), Gradients(table.rows()));
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.Weight(row) == 0) continue;
    std::vector<float> own;
    for (const std::vector<float>& output : margins) own.push_back(output[row]);
    const auto pairs = RowGradients(loss, own, table.labels[row], table.Weight(row));
    for (size_t output = 0; output < pairs.size(); ++output) gradients[output][row] = pairs[output];
  }
  return gradients;
}

GradientSum Rounded::SumOver(std::span<const size_t> rows) const {
  GradientSum sum{};
  for (const size_t row : rows) sum += units[row];
  return sum;
}

Rounded Round(const Gradients& gradients) {
  const Exponents g = ExponentsOf(gradients, &GradientPair::g);
  const Exponents h = ExponentsOf(gradients, &GradientPair::h);
  const int limbs = std::min(std::max(g.limbs, h.limbs), 3);
  Rounded rounded{{limbs, g.largest - 30 * limbs, h.largest - 30 * limbs}, {}};
  const auto units = [](double value, int exponent) {
    return static_cast<Int128>(std::nearbyint(std::ldexp(value, -exponent)));
  };
  for (const GradientPair& pair : gradients) {
    GradientSum row{units(pair.g, rounded.grid.g_exponent), units(pair.h, rounded.grid.h_exponent)};
    if (pair.h > 0 && row.h == 0) row.h = 1;
    rounded.units.push_back(row);
  }
  return rounded;
}

}  // namespace reproboost::reference
