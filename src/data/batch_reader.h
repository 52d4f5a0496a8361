// Turns any batch into canonical values, a tile at a time. Nothing else reads the caller's
// features.
//
// A canonical value is a finite float32 other than -0, or else missing. Every value in a row of
// weight zero is missing, which keeps such rows out of all counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/data/batch.h"
#include "src/runtime/range.h"

namespace reproboost {

struct BatchShape {
  size_t rows = 0;
  size_t columns = 0;
};

// Also checks that the batch's arrays fit one another.
BatchShape ShapeOf(const Batch& batch);

// For messages: by name if there are names, else by position.
std::string DescribeColumn(std::span<const std::string> names, size_t column);

// The values that are present, row by row, with columns ascending in each row.
struct SparseTile {
  std::vector<size_t> offsets;  // One more than there are rows.
  std::vector<uint32_t> columns;
  std::vector<float> values;
};

struct ReadRules {
  float missing;                              // Missing as well as NaN.
  std::span<const float> weights;             // Of the whole table, or empty if none is zero.
  std::span<const std::string> column_names;  // For messages; may be empty.
};

// Rows are numbered over the whole table. Safe to use from several threads.
class BatchReader {
 public:
  BatchReader(const Batch& batch, size_t first_row, ReadRules rules);

  Range rows() const { return rows_; }
  size_t columns() const { return columns_; }
  bool is_dense() const { return std::holds_alternative<DenseBatch>(*batch_); }

  // Column by column, `column_stride` apart, with NaN for missing.
  void ReadDense(Range rows, Range columns, float* out, size_t column_stride) const;
  void ReadSparse(Range rows, Range columns, SparseTile& out) const;

 private:
  void ReadColumn(const ArrayView& source, size_t column, Range rows, float* out) const;
  void ReadCsr(const CsrBatch& batch, Range rows, Range columns, SparseTile& out) const;
  void CompactDense(Range rows, Range columns, SparseTile& out) const;
  bool IsAbsent(size_t row) const { return !rules_.weights.empty() && rules_.weights[row] == 0; }
  std::string Cell(size_t row, size_t column) const;
  [[noreturn]] void RejectInfinite(size_t row, size_t column, float value) const;

  const Batch* batch_;
  ReadRules rules_;
  Range rows_;
  size_t columns_;
};

}  // namespace reproboost
