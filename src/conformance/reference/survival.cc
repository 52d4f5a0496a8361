// The two survival models, as textbooks give them, for margins and times of ordinary size.
#include <algorithm>
#include <cmath>
#include <map>

#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"
#include "src/runtime/number_text.h"

namespace reproboost::reference {
namespace {

// For each event: its time, and the total risk of the rows that have not left before it.
std::vector<std::pair<float, double>> EventsOf(const Table& table, std::span<const float> margins) {
  std::map<float, double> totals;
  std::vector<std::pair<float, double>> events;
  for (size_t event = 0; event < table.rows(); ++event) {
    const float time = table.labels[event];
    if (time <= 0 || table.Weight(event) == 0) continue;
    std::vector<double> risks;
    for (size_t row = 0; row < table.rows() && !totals.contains(time); ++row) {
      if (table.Weight(row) > 0 && std::abs(table.labels[row]) >= time)
        risks.push_back(WideExp(margins[row]));
    }
    events.emplace_back(*totals.try_emplace(time, Sum(risks)).first);
  }
  return events;
}

struct Density {
  double value = 0;
  double first = 0;  // Its derivatives.
  double second = 0;
  double below = 0;  // The weight on either side.
  double above = 0;
};

Density DensityAt(const std::string& distribution, double z) {
  if (std::isinf(z)) return {.below = z > 0 ? 1.0 : 0, .above = z > 0 ? 0 : 1.0};
  if (distribution == "normal") {
    const double f = WideExp(-z * z / 2) * 0.3989422804014327;
    const double tail = f * MillsRatio(std::abs(z));
    return {f, -z * f, (z * z - 1) * f, z < 0 ? tail : 1 - tail, z < 0 ? 1 - tail : tail};
  }
  const double w = WideExp(z);
  if (distribution == "extreme") {
    const double above = WideExp(-w);
    return {w * above, (1 - w) * w * above, (w * w - 3 * w + 1) * w * above, 1 - above, above};
  }
  const double f = w / ((1 + w) * (1 + w));
  return {f, f * (1 - w) / (1 + w), f * (w * w - 4 * w + 1) / ((1 + w) * (1 + w)), w / (1 + w),
          1 / (1 + w)};
}

}  // namespace

Gradients CoxGradientsOf(const Table& table, std::span<const float> margins) {
  const auto events = EventsOf(table, margins);
  Gradients gradients(table.rows());
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.Weight(row) == 0) continue;
    std::vector<double> g = {table.labels[row] > 0 ? -1.0 : 0.0};
    std::vector<double> h;
    for (const auto& [time, total] : events) {
      if (time > std::abs(table.labels[row])) continue;
      const double chance = WideExp(margins[row]) / total;
      g.push_back(chance);
      h.push_back(chance * (1 - chance));
    }
    gradients[row] = {static_cast<float>(Sum(g) * table.Weight(row)),
                      static_cast<float>(Sum(h) * table.Weight(row))};
  }
  return gradients;
}

double CoxScore(const Table& table, std::span<const float> margins) {
  std::vector<double> terms;
  for (const auto& [time, total] : EventsOf(table, margins)) terms.push_back(WideLog(total));
  const auto events = static_cast<double>(terms.size());
  for (size_t row = 0; row < table.rows(); ++row) {
    if (table.labels[row] > 0 && table.Weight(row) > 0) terms.push_back(-margins[row]);
  }
  return Sum(terms) / events;
}

GradientPair FailureTimeGradient(const Objective& objective, float margin, float lower,
                                 float upper) {
  const auto& settings = objective.settings.values;
  const double scale = ParseNumber<float>(settings.at("aft_loss_distribution_scale")).value_or(1);
  const auto at = [&](float time) {
    const double log_time = time == 0 ? -INFINITY : (std::isinf(time) ? time : WideLog(time));
    return DensityAt(settings.at("aft_loss_distribution"), (log_time - margin) / scale);
  };
  const Density low = at(lower);
  const Density high = at(upper);
  // The likelihood, and its derivatives by z.
  const double mass = low.below > 0.5 ? low.above - high.above : high.below - low.below;
  const double value = lower == upper ? low.value : mass;
  const double first = (lower == upper ? low.first : high.value - low.value) / value;
  const double second = (lower == upper ? low.second : high.first - low.first) / value;
  return {static_cast<float>(std::clamp(first / scale, -15.0, 15.0)),
          static_cast<float>(std::clamp((first * first - second) / (scale * scale), 1e-16, 15.0))};
}

}  // namespace reproboost::reference
