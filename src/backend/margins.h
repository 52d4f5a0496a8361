#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/numeric/exact_sum.h"
#include "src/objective/auc.h"
#include "src/objective/term.h"

namespace reproboost {

// A dataset's margins, labels and weights, kept wherever the back end keeps them.
class Margins {
 public:
  virtual ~Margins() = default;

  virtual size_t rows() const = 0;
  virtual void SetMargins(size_t output, std::span<const float> margins) = 0;
  virtual void FillMargins(size_t output, float margin) = 0;
  virtual void UseBaseMargins(size_t output) = 0;
  virtual std::vector<float> ReadMargins(size_t output) = 0;
  // In the back end's memory, for its row passes.
  virtual const float* MarginsInPlace() = 0;
  virtual ExactSum SumTerms(const Term& term) = 0;
  // One for each output. Empty if the host must measure them, from the margins.
  virtual std::vector<CurveArea> MeasureCurves(Curve /*curve*/, Link /*link*/, size_t /*classes*/) {
    return {};
  }
};

}  // namespace reproboost
