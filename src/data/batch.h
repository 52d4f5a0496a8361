// Features as the caller holds them: one batch of rows after another.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "src/data/array_view.h"
#include "src/data/census.h"

namespace reproboost {

// A view per column covers C order, Fortran order and frames of mixed types, without a copy.
struct DenseBatch {
  size_t rows = 0;
  std::vector<ArrayView> columns;
};

// Row r holds the entries offsets[r] to offsets[r + 1] of `indices` and `values`, in any order.
struct CsrBatch {
  size_t columns = 0;
  ArrayView offsets;
  ArrayView indices;
  ArrayView values;
};

using Batch = std::variant<DenseBatch, CsrBatch>;

// Dense features whose columns, and their masks, are in the memory of this GPU.
struct DeviceMatrix : DenseBatch {
  int ordinal = 0;
};

class RowData;
struct ReadRules;
struct ResidualSurvey;

class BatchSource {
 public:
  virtual ~BatchSource() = default;

  // Set if the features are on a GPU. ForEach then copies them to the host, for those who ask.
  virtual const DeviceMatrix* on_device() const { return nullptr; }
  // The longest row and each column's entries, if they can be counted without ForEach. Empty also
  // if a value is bad, so that the host finds it and names it. Here and in the next, rows of weight
  // zero are hidden whatever the rules say.
  virtual std::optional<Census> CountInPlace(const ReadRules& /*rules*/,
                                             const RowData& /*rows*/) const {
    return {};
  }

  // Fills it in without ForEach and returns true, if it can.
  virtual bool SurveyInPlace(const ReadRules& /*rules*/, const RowData& /*rows*/,
                             ResidualSurvey& /*survey*/) const {
    return false;
  }
  // Whether a pass costs only as much as the columns that it reads.
  virtual bool is_columnar() const { return false; }

  // Every pass yields the same rows in the same order. A batch need only last for its visit.
  virtual void ForEach(const std::function<void(const Batch&)>& visit) const = 0;
};

class ResidentBatches final : public BatchSource {
 public:
  explicit ResidentBatches(std::vector<Batch> batches) : batches_(std::move(batches)) {}

  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    for (const Batch& batch : batches_) visit(batch);
  }

 private:
  std::vector<Batch> batches_;
};

}  // namespace reproboost
