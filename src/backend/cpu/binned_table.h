#pragma once

#include <cstdint>
#include <vector>

#include "src/backend/cpu/simd_target.h"
#include "src/data/dataset.h"
#include "src/rules/bins.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// Neighbouring columns, whose codes lie row by row. A sparse table is one panel.
struct Panel {
  Range columns;
  Range slots;
  size_t row_values;  // On average, and at least 1.
  BinsView codes;     // Its column 0 is the panel's first.
};

// A dense table is kept twice: histograms read the rows of a panel, and a partition reads one
// column.
class BinnedTable {
 public:
  BinnedTable(const Dataset& dataset, const Cuts& cuts, SimdTarget target, const Context& context);

  const BinLayout& layout() const { return layout_; }
  std::span<const Panel> panels() const { return panels_; }
  const BinsView& by_column() const { return by_column_; }
  // So many rows should be finished before the next are read.
  size_t page_rows() const { return page_rows_; }

 private:
  template <typename Code, typename FindColumnCodes>
  void BinDense(const Dataset& dataset, const Context& context, FindColumnCodes find_codes);
  void BinSparse(const Dataset& dataset, const Cuts& cuts, const Context& context);

  BinLayout layout_;
  size_t page_rows_ = kMaxRows;
  HostBuffer<std::byte> row_codes_;
  HostBuffer<std::byte> column_codes_;
  std::vector<size_t> offsets_;
  HostBuffer<SlotIndex> slots_;
  std::vector<Panel> panels_;
  BinsView by_column_;
};

}  // namespace reproboost::cpu
