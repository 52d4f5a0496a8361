#include "src/rules/projection.h"

#include <cmath>
#include <numeric>
#include <span>

namespace reproboost {

std::vector<double> RandomBasis(size_t outputs, size_t components, const TreeSample& round) {
  constexpr uint64_t kSummands = 4;  // Enough for a bell curve.
  std::vector<double> basis(components * outputs);
  const auto vector = [&](size_t component) {
    return std::span(basis).subspan(component * outputs, outputs);
  };
  const auto dot = [](std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  for (size_t component = 0; component < components; ++component) {
    const std::span<double> own = vector(component);
    for (uint64_t i = 0; i < kSummands * outputs; ++i) {
      own[i / kSummands] += ShareOfHash(Extend(round.ForProjection(component), Mix(i))) - 0.5;
    }
    for (size_t earlier = 0; earlier < component; ++earlier) {
      const double along = dot(own, vector(earlier));
      for (size_t i = 0; i < outputs; ++i) own[i] -= along * vector(earlier)[i];
    }
    const double length = std::sqrt(dot(own, own));
    for (double& value : own) value /= length;
  }
  return basis;
}

}  // namespace reproboost
