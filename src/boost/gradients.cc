#include "src/boost/gradients.h"

#include <cmath>
#include <vector>

#include <algorithm>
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
  for (size_t output = 0; output < (objective.ServesAllOutputs() ? 1 : outputs); ++output) {
    const size_t target = objective.TargetOf(output);
    const Term root{TermKind::kRootResidual, 0, Link::kIdentity, output, target};
    const double roots =
        objective.IsSmoothed() ? JointSum(data.workers(), margins.SumTerms(root)).Round() : 0;
    margins.ComputeGradients(objective.LossFor(output, roots / data.total_weight()), output,
                             target);
  }
}

CallerGradients TakeGradients(std::span<const ArrayView> g, std::span<const ArrayView> h,
                              const RowData& data, size_t outputs, bool has_vector_leaves,
                              GradientMargins& margins) {
  // A worker without rows need give nothing.
  const size_t most = has_vector_leaves ? 2 * outputs : outputs;
  const size_t columns =
      has_vector_leaves ? data.workers().Max(static_cast<int64_t>(data.rows() == 0 ? 0 : g.size()))
                        : outputs;
  if (data.rows() != 0 &&
      (g.size() != columns || h.size() != columns || columns < outputs || columns > most)) {
    Reject("the custom objective gave ", g.size(), " column(s) of gradients and ", h.size(),
           " of hessians, but the model has ", outputs, " output(s)",
           g.size() <= outputs ? ""
           : has_vector_leaves ? ", and at most as many more may choose its splits"
                               : "; reduced gradients for the splits need vector leaves, from "
                                 "multi_strategy=multi_output_tree");
  }
  CallerGradients taken;
  taken.for_splits.resize(std::max(columns, outputs) - outputs);
  for (size_t column = 0; data.rows() != 0 && column < columns; ++column) {
    RowGradients own{ReadDerivatives(g[column], "gradient", column, data, taken.weightless_row),
                     ReadDerivatives(h[column], "hessian", column, data, taken.weightless_row)};
    if (column < outputs) {
      margins.SetGradients(column, own.g, own.h);
    } else {
      taken.for_splits[column - outputs] = std::move(own);
    }
  }
  return taken;
}

}  // namespace reproboost
