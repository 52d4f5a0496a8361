#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "src/backend/probe.h"
#include "src/backend/row_passes.h"
#include "src/backend/value_table.h"
#include "src/backend/workspace.h"
#include "src/data/fingerprint.h"
#include "src/numeric/exact_sum.h"
#include "src/objective/label_passes.h"
#include "src/objective/query_table.h"
#include "src/sketch/sketch.h"

namespace reproboost {

// A place to compute. It outlives what it returns, and serves one thread at a time.
class Backend : public ColumnSorter {
 public:
  // What really runs, such as "cpu:avx2" or "cuda:sm_90".
  virtual std::string Implementation() const = 0;

  virtual std::vector<float> Evaluate(Probe probe, std::span<const float> inputs) = 0;
  virtual ExactSum Sum(const ArrayView& values) = 0;
  virtual Fingerprints Fingerprint(const Dataset& dataset, std::span<const uint32_t> ranks) = 0;

  // The rows' margins, output after output. They start at the base margins, or else at the
  // intercepts, and take the trees in their order.
  virtual std::vector<float> Predict(const Dataset& dataset, std::span<const FlatTree> trees,
                                     std::span<const float> intercepts) = 0;

  // The dataset must outlive what these return. Margins start undefined.
  virtual std::unique_ptr<LabelPasses> PassesOver(const RowData& data) = 0;
  virtual std::unique_ptr<ValueTable> LoadValues(const Dataset& dataset, size_t outputs) = 0;
  virtual std::unique_ptr<Workspace> Bin(const Dataset& dataset, const Cuts& cuts,
                                         size_t outputs) = 0;
  virtual std::unique_ptr<QueryRanker> RankerOf(QueryTable table) = 0;
  virtual std::unique_ptr<RiskSets> RiskSetsOf(const RowData& data) = 0;
  virtual std::unique_ptr<GradientEditor> MakeEditor() = 0;

  // Finds the cuts too, so that a back end can do both from one copy of the table.
  virtual std::unique_ptr<Workspace> CutAndBin(const Dataset& dataset, size_t max_bin,
                                               size_t outputs, Cuts& cuts) {
    cuts = ComputeCuts(dataset, max_bin, *this);
    return Bin(dataset, cuts, outputs);
  }
  // From what a workspace on equal rows has shared. Null if those bins are another back end's.
  virtual std::unique_ptr<Workspace> Adopt(const Dataset& /*dataset*/,
                                           const std::shared_ptr<const SharedBins>& /*bins*/,
                                           size_t /*outputs*/) {
    return nullptr;
  }
};

}  // namespace reproboost
