#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "src/backend/cuda/device.h"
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
  BinnedTable(const Device& device, const Dataset& dataset, const Cuts& cuts);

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
  DeviceBuffer<ColumnBins> columns_;
  PagedArray<CodeWord> words_;  // Dense codes, or slots.
  DeviceBuffer<size_t> offsets_;
  BinsView view_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
