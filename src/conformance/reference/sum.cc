#include <cmath>
#include <utility>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {

// Shewchuk's method, which has nothing in common with the engine's long integer: the sum is kept
// as doubles that do not overlap, smallest first.
double Sum(std::span<const double> terms) {
  const auto add = [](double a, double b) {
    if (std::abs(a) < std::abs(b)) std::swap(a, b);
    const double rounded = a + b;
    return std::pair{rounded, b - (rounded - a)};
  };

  std::vector<double> parts;
  for (double carried : terms) {
    std::vector<double> next;
    for (const double part : parts) {
      const auto [rounded, error] = add(carried, part);
      if (error != 0) next.push_back(error);
      carried = rounded;
    }
    next.push_back(carried);
    parts = std::move(next);
  }

  double total = 0;
  while (!parts.empty()) {
    const auto [rounded, error] = add(total, parts.back());
    parts.pop_back();
    total = rounded;
    if (error == 0) continue;
    // What looked like a tie is none if a smaller part lies on the side of the error.
    const bool was_tie = (total + 2 * error) - total == 2 * error;
    const bool tipped = !parts.empty() && (parts.back() < 0) == (error < 0);
    return was_tie && tipped ? total + 2 * error : total;
  }
  return total;
}

}  // namespace reproboost::reference
