// How much each position in a query draws clicks, and how much it repels them. A round's gradients
// are divided by what the round before has estimated.
#pragma once

#include <array>
#include <vector>

#include "src/collective/workers.h"
#include "src/numeric/exact_sum.h"

namespace reproboost {

// By position: first for the row of a pair with the higher label, then for the other.
template <typename T>
using ByPosition = std::array<std::vector<T>, 2>;

// From this worker's costs of pairs, of which there are as many as biases.
void UpdateBias(ByPosition<float>& bias, const ByPosition<ExactSum>& costs, float norm,
                Workers& workers);

}  // namespace reproboost
