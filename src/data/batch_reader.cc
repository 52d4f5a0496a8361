#include "src/data/batch_reader.h"

#include <algorithm>
#include <utility>

#include "src/data/canonical.h"
#include "src/data/row_data.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

template <typename T>
std::vector<T> Slice(const ArrayView& array, size_t first, size_t count) {
  std::vector<T> values(count);
  array.CopyTo(first, std::span(values));
  return values;
}

// Makes the values canonical, and returns whether one is infinite.
[[gnu::always_inline]] inline bool CanonicalOrInfinite(std::span<float> values, float missing) {
  int infinite = 0;
#pragma GCC unroll 4
  for (float& value : values) {
    value = Canonical(value, missing);
    infinite |= IsInfinite(value) ? -1 : 0;
  }
  return infinite != 0;
}

void SortByIndex(std::span<int64_t> indices, std::span<float> values) {
  std::vector<std::pair<int64_t, float>> entries(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) entries[i] = {indices[i], values[i]};
  std::ranges::sort(entries, {}, &std::pair<int64_t, float>::first);
  for (size_t i = 0; i < indices.size(); ++i) std::tie(indices[i], values[i]) = entries[i];
}

}  // namespace

BatchShape WithinLimits(BatchShape shape) {
  if (shape.rows > 0 && shape.columns == 0) Reject("the data has no columns");
  if (shape.columns > kMaxColumns) {
    Reject("the data has ", shape.columns, " columns; the limit is ", kMaxColumns);
  }
  CheckedRowCount(shape.rows);
  return shape;
}

BatchShape ShapeOf(const Batch& batch) {
  if (const auto* dense = std::get_if<DenseBatch>(&batch)) {
    for (const ArrayView& column : dense->columns) {
      if (column.size != dense->rows) {
        Reject("a column has ", column.size, " values, but its batch has ", dense->rows, " rows");
      }
    }
    return WithinLimits({dense->rows, dense->columns.size()});
  }
  const auto& csr = std::get<CsrBatch>(batch);
  if (csr.offsets.size == 0) Reject("CSR data needs one more offset than rows, and has none");
  if (!csr.offsets.IsInteger() || !csr.indices.IsInteger()) {
    Reject("CSR offsets and indices must be integers");
  }
  if (csr.indices.size != csr.values.size) {
    Reject("CSR data has ", csr.indices.size, " indices but ", csr.values.size, " values");
  }
  return WithinLimits({csr.offsets.size - 1, csr.columns});
}

BatchReader::BatchReader(const Batch& batch, size_t first_row, ReadRules rules)
    : batch_(&batch), rules_(rules) {
  const BatchShape shape = ShapeOf(batch);
  rows_ = {first_row, first_row + shape.rows};
  columns_ = shape.columns;
  if (const auto* dense = std::get_if<DenseBatch>(&batch)) copier_.emplace(*dense);
}

void BatchReader::ReadDense(Range rows, Range columns, float* out, size_t column_stride) const {
  if (copier_) {
    for (size_t index = 0; index < rows.ChunkCount(kStripRows); ++index) {
      const Range strip = rows.Chunk(kStripRows, index);
      float* first = out + (strip.begin - rows.begin);
      copier_->Copy({strip.begin - rows_.begin, strip.end - rows_.begin}, columns, first,
                    column_stride);
      for (size_t i = 0; i < columns.size(); ++i) {
        MakeCanonical(columns.begin + i, strip, first + i * column_stride);
      }
    }
    return;
  }
  SparseTile tile;
  ReadSparse(rows, columns, tile);
  for (size_t column = 0; column < columns.size(); ++column) {
    std::fill_n(out + column * column_stride, rows.size(), MissingValue());
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t entry = tile.offsets[row]; entry < tile.offsets[row + 1]; ++entry) {
      out[(tile.columns[entry] - columns.begin) * column_stride + row] = tile.values[entry];
    }
  }
}

void BatchReader::ReadSparse(Range rows, Range columns, SparseTile& out) const {
  out.offsets.assign(1, 0);
  out.columns.clear();
  out.values.clear();
  if (const auto* csr = std::get_if<CsrBatch>(batch_)) {
    ReadCsr(*csr, rows, columns, out);
    return;
  }
  constexpr size_t kStripValues = size_t{1} << 16;
  const size_t strip_rows = CeilDiv(kStripValues, columns.size());
  for (size_t index = 0; index < rows.ChunkCount(strip_rows); ++index) {
    CompactDense(rows.Chunk(strip_rows, index), columns, out);
  }
}

void BatchReader::MakeCanonical(size_t column, Range rows, float* out) const {
  const std::span values(out, rows.size());
  bool needs_check = rules_.schema->IsCategorical(column);
  if (!needs_check) {
    // With a constant for the usual case, the comparison folds away.
    needs_check = IsNan(rules_.missing) ? CanonicalOrInfinite(values, MissingValue())
                                        : CanonicalOrInfinite(values, rules_.missing);
  }
  for (size_t i = 0; needs_check && i < values.size(); ++i) {
    values[i] = CheckedValue(values[i], rows.begin + i, column);
  }
  for (size_t i = 0; !rules_.weights.empty() && i < values.size(); ++i) {
    if (IsAbsent(rows.begin + i)) values[i] = MissingValue();
  }
}

void BatchReader::ReadCsr(const CsrBatch& batch, Range rows, Range columns, SparseTile& out) const {
  const auto offsets = Slice<int64_t>(batch.offsets, rows.begin - rows_.begin, rows.size() + 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (offsets[i] < 0 || offsets[i] > offsets[i + 1] ||
        std::cmp_greater(offsets[i + 1], batch.values.size)) {
      Reject("row ", rows.begin + i, ": CSR offsets ", offsets[i], " to ", offsets[i + 1],
             " are not a range of the ", batch.values.size, " entries");
    }
  }
  const size_t first = offsets.front();
  auto indices = Slice<int64_t>(batch.indices, first, offsets.back() - first);
  auto values = Slice<float>(batch.values, first, indices.size());

  for (size_t row = rows.begin; row < rows.end; ++row) {
    const size_t begin = offsets[row - rows.begin] - first;
    const size_t count = offsets[row - rows.begin + 1] - first - begin;
    const auto row_indices = std::span(indices).subspan(begin, count);
    const auto row_values = std::span(values).subspan(begin, count);
    if (!std::ranges::is_sorted(row_indices)) SortByIndex(row_indices, row_values);
    for (size_t i = 0; i < count; ++i) {
      const auto column = static_cast<size_t>(row_indices[i]);
      if (column >= columns_) {
        Reject("row ", row, ": CSR index ", row_indices[i], " is outside the ", columns_,
               " columns");
      }
      if (i > 0 && row_indices[i] == row_indices[i - 1]) {
        Reject(Cell(row, column), ": two CSR entries; merge them first, as sum_duplicates() does");
      }
      const float value = CheckedValue(row_values[i], row, column);
      if (IsNan(value) || IsAbsent(row) || !columns.Contains(column)) continue;
      out.columns.push_back(static_cast<uint32_t>(column));
      out.values.push_back(value);
    }
    out.offsets.push_back(out.values.size());
  }
}

void BatchReader::CompactDense(Range rows, Range columns, SparseTile& out) const {
  std::vector<float> strip(rows.size() * columns.size());
  ReadDense(rows, columns, strip.data(), rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t column = 0; column < columns.size(); ++column) {
      const float value = strip[column * rows.size() + row];
      if (IsNan(value)) continue;
      out.columns.push_back(static_cast<uint32_t>(columns.begin + column));
      out.values.push_back(value);
    }
    out.offsets.push_back(out.values.size());
  }
}

float BatchReader::CheckedValue(float raw, size_t row, size_t column) const {
  if (rules_.schema->IsCategorical(column)) return CheckedCode(raw, row, column);
  const float value = Canonical(raw, rules_.missing);
  if (IsInfinite(value)) {
    Reject(Cell(row, column),
           ": value is infinite, or too large for float32; replace it, or pass missing=", value);
  }
  return value;
}

float BatchReader::CheckedCode(float raw, size_t row, size_t column) const {
  const bool has_dictionary = !rules_.recodings.empty() && !rules_.recodings[column].empty();
  const size_t codes = has_dictionary ? rules_.recodings[column].size() : kMaxCategories;
  const float code = Canonical(raw, rules_.missing);
  if (!IsCodeOrMissing(code, codes)) {
    Reject(Cell(row, column), ": ", FloatText(code),
           " is not a category code; use whole numbers from 0 to ", codes - 1,
           ", and NaN for missing");
  }
  return has_dictionary && !IsNan(code) ? rules_.recodings[column][static_cast<size_t>(code)]
                                        : code;
}

std::string BatchReader::Cell(size_t row, size_t column) const {
  return Concat(rules_.schema->Describe(column), ", row ", row);
}

}  // namespace reproboost
