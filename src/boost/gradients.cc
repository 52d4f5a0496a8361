#include "src/boost/gradients.h"

#include <cmath>
#include <vector>

#include "src/collective/joint_sums.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// Rows of weight zero are absent, whatever the caller made of them.
std::vector<float> ReadDerivatives(const ArrayView& given, const char* name, size_t output,
                                   const RowData& data, std::optional<size_t>& dropped) {
  if (given.size != data.rows()) {
    Reject("the custom objective gave ", given.size, " values of the ", name, " for ", data.rows(),
           " rows");
  }
  std::vector<float> values(data.rows());
  given.CopyTo(0, std::span(values));
  const RowView rows = data.view();
  for (size_t row = 0; row < values.size(); ++row) {
    if (rows.Weight(row) == 0) {
      if (values[row] != 0 && !dropped) dropped = row;
      values[row] = 0;
    }
    if (!std::isfinite(values[row])) {
      Reject("row ", row, ", output ", output, ": the custom objective gave the ", name, " ",
             IsNan(values[row]) ? "NaN" : "inf", "; it must be a finite float32");
    }
  }
  return values;
}

}  // namespace

void ComputeGradients(const Objective& objective, const RowData& data, size_t outputs,
                      GradientMargins& margins) {
  // Softmax serves all its outputs at once.
  for (size_t output = 0; output < (objective.classes > 0 ? 1 : outputs); ++output) {
    const size_t target = objective.TargetOf(output);
    const Term root{TermKind::kRootResidual, 0, Link::kIdentity, output, target};
    const double roots =
        objective.IsSmoothed() ? JointSum(data.workers(), margins.SumTerms(root)).Round() : 0;
    margins.ComputeGradients(objective.LossFor(output, roots / data.total_weight()), output,
                             target);
  }
}

std::optional<size_t> TakeGradients(std::span<const ArrayView> g, std::span<const ArrayView> h,
                                    const RowData& data, size_t outputs, GradientMargins& margins) {
  std::optional<size_t> dropped;
  if (data.rows() == 0) return dropped;
  if (g.size() != outputs || h.size() != outputs) {
    Reject("the custom objective gave ", g.size(), " column(s) of gradients and ", h.size(),
           " of hessians, but the model has ", outputs, " output(s)");
  }
  for (size_t output = 0; output < outputs; ++output) {
    const std::vector<float> gradients =
        ReadDerivatives(g[output], "gradient", output, data, dropped);
    margins.SetGradients(output, gradients,
                         ReadDerivatives(h[output], "hessian", output, data, dropped));
  }
  return dropped;
}

}  // namespace reproboost
