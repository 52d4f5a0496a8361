#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "src/backend/cuda/column_codes.h"
#include "src/backend/cuda/paged_array.h"
#include "src/rules/bins.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Histograms read dense codes a word at a time.
using CodeWord = uint32_t;
template <typename Code>
// NOLINTNEXTLINE(bugprone-sizeof-expression): a code can fill a word.
inline constexpr unsigned kCodesPerWord = sizeof(CodeWord) / sizeof(Code);

// The table's codes on the device. Dense ones lie row by row, in whole words.
class BinnedTable {
 public:
  // `by_column` may have some columns already, or all.
  BinnedTable(const Device& device, const Dataset& dataset, const Cuts& cuts,
              ColumnCodes by_column);

  const BinLayout& layout() const { return layout_; }
  // Its shape only. The codes come with each page.
  const BinsView& view() const { return view_; }
  const ColumnBins* device_columns() const { return columns_.data(); }

  // Calls visit(rows, view), where the view is good for those rows only.
  template <typename Visit>
  void ForEachPage(Visit visit) const {
    words_.ForEachPage([&](Range rows, const CodeWord* words) {
      std::visit([&](auto view) { visit(rows, Over(view, words)); }, view_);
    });
  }

  // The same, for a kernel that reads few of a row's columns.
  template <typename Visit>
  void ForEachPageByColumn(Visit visit) const {
    by_column_.is_kept() ? visit(Range{0, rows_}, by_column_.view()) : ForEachPage(visit);
  }

  std::vector<BinIndex> ReadCodes(size_t column) const;

 private:
  template <typename Code>
  static DenseBinsView<Code> Over(DenseBinsView<Code> view, const CodeWord* words) {
    return {reinterpret_cast<const Code*>(words), view.row_stride, view.column_stride};
  }
  static SparseBinsView Over(SparseBinsView view, const SlotIndex* slots) {
    return {view.offsets, slots};
  }

  template <typename Code>
  void BinDense(const Dataset& dataset, const float* cuts);
  void BinSparse(const Dataset& dataset, const float* cuts);

  const Device& device_;
  size_t rows_;
  BinLayout layout_;
  DeviceBuffer<ColumnBins> columns_{device_};
  ColumnCodes by_column_;
  PagedArray<CodeWord> words_{device_};  // Dense codes, or slots.
  DeviceBuffer<size_t> offsets_{device_};
  BinsView view_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
