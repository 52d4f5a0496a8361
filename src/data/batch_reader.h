// Turns any batch into canonical values, a tile at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/data/batch.h"
#include "src/data/dense_copy.h"
#include "src/data/schema.h"
#include "src/runtime/range.h"

namespace reproboost {

// A tile for a pass that reads every column.
inline constexpr size_t kPassRows = 1024;

struct BatchShape {
  size_t rows = 0;
  size_t columns = 0;
};

// Throws unless a table may have that shape.
BatchShape WithinLimits(BatchShape shape);

// Also checks that, and that the batch's arrays fit one another.
BatchShape ShapeOf(const Batch& batch);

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
  bool is_dense() const { return copier_.has_value(); }

  // Column by column, `column_stride` apart, with NaN for missing.
  void ReadDense(Range rows, Range columns, float* out, size_t column_stride) const;
  // Calls visit(column, first row, values) on strips that cover all columns of these rows.
  template <typename Visit>
  void VisitDense(Range rows, Visit visit) const {
    constexpr size_t kColumns = 16;
    std::array<float, kColumns * kStripRows> tile;
    for (size_t index = 0; index < rows.ChunkCount(kStripRows); ++index) {
      const Range strip = rows.Chunk(kStripRows, index);
      for (size_t part = 0; part < CeilDiv(columns_, kColumns); ++part) {
        const Range columns = Range{0, columns_}.Chunk(kColumns, part);
        ReadDense(strip, columns, tile.data(), kStripRows);
        for (size_t i = 0; i < columns.size(); ++i) {
          visit(columns.begin + i, strip.begin,
                std::span<const float>(&tile[i * kStripRows], strip.size()));
        }
      }
    }
  }

  void ReadSparse(Range rows, Range columns, SparseTile& out) const;

 private:
  void MakeCanonical(size_t column, Range rows, float* out) const;
  void ReadCsr(const CsrBatch& batch, Range rows, Range columns, SparseTile& out) const;
  void CompactDense(Range rows, Range columns, SparseTile& out) const;
  bool IsAbsent(size_t row) const { return !rules_.weights.empty() && rules_.weights[row] == 0; }
  float CheckedValue(float raw, size_t row, size_t column) const;
  float CheckedCode(float raw, size_t row, size_t column) const;
  std::string Cell(size_t row, size_t column) const;

  const Batch* batch_;
  std::optional<DenseCopier> copier_;
  ReadRules rules_;
  Range rows_;
  size_t columns_;
};

}  // namespace reproboost
