// Features as the caller holds them: one batch of rows after another.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <variant>
#include <vector>

#include "src/data/array_view.h"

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

class BatchSource {
 public:
  virtual ~BatchSource() = default;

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
