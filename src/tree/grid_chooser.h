#pragma once

#include <cstddef>

#include "src/backend/gradient_margins.h"
#include "src/collective/workers.h"
#include "src/runtime/context.h"

namespace reproboost {

// Chooses each tree's grid with the other workers, and tells the caller what does not fit on it.
class GridChooser {
 public:
  // The references must outlive it.
  GridChooser(GradientMargins& rows, Workers& workers, const Context& context)
      : rows_(rows), workers_(workers), context_(context) {}

  Grid Choose(size_t output);
  // For the first outputs. Each gets as many limbs as any of them needs.
  std::vector<Grid> ChooseAlike(size_t outputs);
  // One that a back end has chosen by the same rule.
  Grid Accept(const GridChoice& choice);

 private:
  [[noreturn]] void RejectGradients(size_t output) const;

  GradientMargins& rows_;
  Workers& workers_;
  const Context& context_;
  bool warned_of_cap_ = false;
};

}  // namespace reproboost
