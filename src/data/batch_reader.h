// Turns any batch into canonical values, a tile at a time. Nothing else on the host reads the
// caller's features.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/data/batch.h"
#include "src/data/schema.h"
#include "src/runtime/range.h"

namespace reproboost {

struct BatchShape {
  size_t rows = 0;
  size_t columns = 0;
};

// Also checks that the batch's arrays fit one another.
BatchShape ShapeOf(const Batch& batch);

// Few enough rows that, in C order, the next column finds them still in the cache.
inline constexpr size_t kStripRows = 256;

// Calls visit(strip, column) in an order that suits dense batches of any layout.
template <typename Visit>
void ForEachStrip(Range rows, Range columns, Visit visit) {
  for (size_t index = 0; index < rows.ChunkCount(kStripRows); ++index) {
    for (size_t column = columns.begin; column < columns.end; ++column) {
      visit(rows.Chunk(kStripRows, index), column);
    }
  }
}

// The values that are present, row by row, with columns ascending in each row.
struct SparseTile {
  std::vector<size_t> offsets;  // One more than there are rows.
  std::vector<uint32_t> columns;
  std::vector<float> values;
};

struct ReadRules {
  float missing;  // Missing as well as NaN.
  // Of the whole table, or empty. Every value in a row of weight zero reads as missing, which keeps
  // such rows out of all counts.
  std::span<const float> weights;
  const Schema* schema;
  // Empty, or for each column with a dictionary, the canonical value of each of the caller's codes.
  std::span<const std::vector<float>> recodings;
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
  float CheckedValue(float raw, size_t row, size_t column) const;
  float CheckedCode(float raw, size_t row, size_t column) const;
  std::string Cell(size_t row, size_t column) const;

  const Batch* batch_;
  ReadRules rules_;
  Range rows_;
  size_t columns_;
};

}  // namespace reproboost
