// The passes over a table's labels that come before a training. This class makes them on the host,
// and a back end with memory of its own overrides them. Results are of this worker's rows.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "src/data/row_data.h"
#include "src/numeric/exact_sum.h"
#include "src/objective/label_range.h"
#include "src/objective/loss.h"
#include "src/runtime/context.h"
#include "src/sketch/distributions.h"

namespace reproboost {

// What a row adds to a weighted sum over one label column. For host and device.
struct LabelTerm {
  enum Kind { kLabel, kIsOne, kLog1p, kRootResidual, kSquaredResidual };

  size_t target;
  Kind kind = kLabel;
  float margin = 0;  // For the residuals.

  RB_HOST_DEVICE double Of(const RowView& data, size_t row) const {
    const float label = data.Label(target, row);
    const float weight = data.Weight(row);
    if (kind == kLabel) return double{label} * weight;  // Exact, as a product of two floats.
    if (weight == 0) return 0;
    if (kind == kIsOne) return label == 1 ? weight : 0;
    if (kind == kLog1p) return double{Log1p(label)} * weight;
    if (kind == kRootResidual) return RootResidual(margin, label) * weight;
    return (double{label} - margin) * (double{label} - margin) * weight;
  }
};

// A row's weighted gradient at a constant margin.
template <typename ChosenLoss>
RB_HOST_DEVICE GradientPair GradientAt(ChosenLoss loss, float margin, float label, float weight) {
  GradientPair pair{};
  if constexpr (SimpleLoss<ChosenLoss>) {
    StripGradients<1>(loss, {1, &margin, &label, &weight, &pair.g, &pair.h}, {0, 1});
  }
  return pair;
}

class LabelPasses {
 public:
  // The data must outlive it.
  explicit LabelPasses(const RowData& data) : data_(data) {}
  virtual ~LabelPasses() = default;

  const RowData& data() const { return data_; }

  // Its place among the labels of all targets.
  virtual std::optional<size_t> FirstOutside(LabelRange range, size_t classes);
  virtual ExactSum Sum(const LabelTerm& term);
  // Of g and of h, for a loss with one output. Throws if one is not finite.
  virtual std::array<ExactSum, 2> SumGradients(const Loss& loss, size_t target, float margin);
  // Of the first target.
  virtual std::vector<ExactSum> ClassWeights(size_t classes);
  virtual std::unique_ptr<LocalDistributions> Sort(size_t target);

 private:
  const RowData& data_;
  Context one_thread_{1};
};

}  // namespace reproboost
