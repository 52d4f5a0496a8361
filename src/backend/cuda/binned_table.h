#pragma once

#include <cstddef>
#include <vector>

#include "src/backend/bins.h"
#include "src/backend/cuda/device.h"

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
  const BinsView& view() const { return view_; }
  const ColumnBins* device_columns() const { return columns_.data(); }

  std::vector<BinIndex> ReadCodes(size_t column) const;

 private:
  template <typename Code>
  void BinDense(const Dataset& dataset, const float* cuts);
  void BinSparse(const Dataset& dataset, const float* cuts);

  const Device& device_;
  size_t rows_;
  BinLayout layout_;
  DeviceBuffer<ColumnBins> columns_;
  DeviceBuffer<CodeWord> codes_;
  DeviceBuffer<size_t> offsets_;
  DeviceBuffer<SlotIndex> slots_;
  BinsView view_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
