#include <algorithm>
#include <cmath>
#include <map>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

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

GradientSum Rounded::SumOver(std::span<const size_t> rows) const {
  GradientSum sum{};
  for (const size_t row : rows) sum += units[row];
  return sum;
}

Rounded Round(const Gradients& gradients, int fewest_limbs) {
  const Exponents g = ExponentsOf(gradients, &GradientPair::g);
  const Exponents h = ExponentsOf(gradients, &GradientPair::h);
  const int limbs = std::min(std::max({g.limbs, h.limbs, fewest_limbs}), 3);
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
