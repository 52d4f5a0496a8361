#include "src/tree/grid_chooser.h"

#include <cmath>
#include <utility>

#include <algorithm>
#include "src/runtime/error.h"

namespace reproboost {

Grid GridChooser::Choose(size_t output) {
  const ExponentVotes votes = rows_.CountExponents(output);
  if (!AllFinite(votes)) RejectGradients(output);
  return Accept(ChooseGrid(workers_.Sum(votes)));
}

std::vector<Grid> GridChooser::ChooseAlike(size_t outputs) {
  std::vector<Grid> grids;
  for (size_t output = 0; output < outputs; ++output) grids.push_back(Choose(output));
  const int limbs = std::ranges::max(grids, {}, &Grid::limbs).limbs;
  for (Grid& grid : grids) {
    const int finer = (limbs - grid.limbs) * kLimbBits;
    grid = {limbs, grid.g_exponent - finer, grid.h_exponent - finer};
  }
  return grids;
}

Grid GridChooser::Accept(const GridChoice& choice) {
  if (choice.capped && !std::exchange(warned_of_cap_, true)) {
    context_.Warn(Concat("the gradients span more than ", kMaxLimbs * kLimbBits,
                         " bits, so the small ones lose precision; the model is still ",
                         "reproducible, but check for extreme labels or weights"));
  }
  return choice.grid;
}

void GridChooser::RejectGradients(size_t output) const {
  const auto [g, h] = rows_.ReadGradients(output);
  size_t row = 0;
  while (row + 1 < g.size() && std::isfinite(g[row]) && std::isfinite(h[row])) ++row;
  Reject("row ", row, ", output ", output, ": the gradient is not finite; ",
         "scale labels or weights down, or lower eta if the training diverges");
}

}  // namespace reproboost
