#include "src/data/dense_copy.h"

#include <array>
#include <cstring>

namespace reproboost {
namespace {

using Four = float __attribute__((vector_size(4 * sizeof(float))));
using FourDoubles = double __attribute__((vector_size(4 * sizeof(double))));

// Those of a cache line, in each column of the result.
constexpr size_t kBlockRows = 16;

bool IsInCOrder(const DenseBatch& batch) {
  if (batch.columns.empty()) return false;
  const ArrayView& first = batch.columns.front();
  if (first.type != ElementType::kFloat32 && first.type != ElementType::kFloat64) return false;
  const size_t size = first.type == ElementType::kFloat32 ? sizeof(float) : sizeof(double);
  auto address = reinterpret_cast<uintptr_t>(first.data);
  for (const ArrayView& column : batch.columns) {
    if (column.type != first.type || column.stride != first.stride || column.mask != nullptr ||
        reinterpret_cast<uintptr_t>(column.data) != address) {
      return false;
    }
    address += size;
  }
  return true;
}

template <typename Source>
void TransposeFour(const char* cell, ptrdiff_t stride, float* out, size_t column_stride) {
  std::array<Four, 4> rows;
  for (ptrdiff_t i = 0; i < 4; ++i) {
    Source given;
    std::memcpy(&given, cell + i * stride, sizeof(given));
    rows[i] = __builtin_convertvector(given, Four);
  }
  const Four low_top = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const Four high_top = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const Four low_bottom = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const Four high_bottom = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  const std::array columns = {__builtin_shufflevector(low_top, low_bottom, 0, 1, 4, 5),
                              __builtin_shufflevector(low_top, low_bottom, 2, 3, 6, 7),
                              __builtin_shufflevector(high_top, high_bottom, 0, 1, 4, 5),
                              __builtin_shufflevector(high_top, high_bottom, 2, 3, 6, 7)};
  for (size_t i = 0; i < 4; ++i) std::memcpy(out + i * column_stride, &columns[i], sizeof(Four));
}

// The rows are whole blocks, and the columns whole fours.
template <typename Source>
void Transpose(const ArrayView& first, Range rows, size_t columns, float* out,
               size_t column_stride) {
  const ptrdiff_t stride = first.stride;
  for (size_t row = rows.begin; row < rows.end; row += kBlockRows) {
    const char* cell = static_cast<const char*>(first.data) + static_cast<ptrdiff_t>(row) * stride;
    const bool has_more = row + 3 * kBlockRows <= first.size;
    for (size_t column = 0; column < columns; column += 4, cell += sizeof(Source)) {
      const bool starts_line = column / 4 * sizeof(Source) % 64 == 0;
      for (size_t i = 0; i < kBlockRows && has_more && starts_line; ++i) {
        __builtin_prefetch(cell + static_cast<ptrdiff_t>(2 * kBlockRows + i) * stride);
      }
      for (size_t i = 0; i < kBlockRows; i += 4) {
        TransposeFour<Source>(cell + static_cast<ptrdiff_t>(i) * stride, stride,
                              out + column * column_stride + (row - rows.begin) + i, column_stride);
      }
    }
  }
}

}  // namespace

DenseCopier::DenseCopier(const DenseBatch& batch)
    : batch_(&batch), is_in_c_order_(IsInCOrder(batch)) {}

void DenseCopier::Copy(Range rows, Range columns, float* out, size_t column_stride) const {
  const size_t done_columns = is_in_c_order_ ? columns.size() / 4 * 4 : 0;
  const size_t done_rows = rows.size() / kBlockRows * kBlockRows;
  if (done_columns > 0) {
    const ArrayView& first = batch_->columns[columns.begin];
    (first.type == ElementType::kFloat32
         ? Transpose<Four>
         : Transpose<FourDoubles>)(first, {rows.begin, rows.begin + done_rows}, done_columns, out,
                                   column_stride);
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    const size_t done = i < done_columns ? done_rows : 0;
    if (done == rows.size()) continue;
    batch_->columns[columns.begin + i].CopyTo(
        rows.begin + done, std::span(out + i * column_stride + done, rows.size() - done));
  }
}

}  // namespace reproboost
