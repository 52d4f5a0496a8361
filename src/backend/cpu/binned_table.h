#pragma once

#include <cstdint>
#include <vector>

#include "src/backend/cpu/simd_target.h"
#include "src/backend/workspace.h"
#include "src/data/dataset.h"
#include "src/rules/bins.h"
#include "src/runtime/host_buffer.h"

namespace reproboost::cpu {

// The dense kernel reads whole groups of columns, so two groups of codes follow the last row.
inline constexpr size_t kGroupColumns = 8;
// The most in a dense panel.
inline constexpr size_t kPanelColumns = 64;

// Neighbouring columns, whose codes lie row by row.
struct Panel {
  Range columns;
  Range slots;
  size_t row_values;  // On average, and at least 1.
  BinsView codes;     // If it is dense, its column 0 is the panel's first.
  std::span<const ColumnBins> local_bins = {};  // Their slots count from the panel's first.
};

// All of a sparse table.
struct SparsePanels {
  const Panel* panels;
  size_t width;

  BinIndex CodeAt(size_t row, size_t column, ColumnBins bins) const {
    return std::get<SparseBinsView>(panels[column / width].codes).CodeAt(row, column, bins);
  }
};

// A dense table is kept twice: histograms read the rows of a panel, and a partition reads one
// column.
class BinnedTable : public SharedBins {
 public:
  BinnedTable(const Dataset& dataset, const Cuts& cuts, SimdTarget target, const Context& context);

  const BinLayout& layout() const { return layout_; }
  std::span<const Panel> panels() const { return panels_; }
  // Each column's, with slots that count from the first of its panel.
  const ColumnBins* local_bins() const { return local_bins_.data(); }
  // One in which that column is quick to read.
  const BinsView& ViewOf(size_t column) const {
    return is_sparse() ? panels_[column / panels_.front().columns.size()].codes : by_column_;
  }
  // Calls visit on a view of all columns.
  template <typename Visit>
  void VisitAll(Visit visit) const {
    is_sparse() ? visit(SparsePanels{panels_.data(), panels_.front().columns.size()})
                : std::visit(visit, by_column_);
  }
  // So many rows should be finished before the next are read.
  size_t page_rows() const { return page_rows_; }

 private:
  bool is_sparse() const { return layout_.storage == BinStorage::kSparse; }
  template <typename Code>
  void BinDense(const Dataset& dataset, const Cuts& cuts, SimdTarget target,
                const Context& context);
  void BinSparse(const Dataset& dataset, const Cuts& cuts, const Context& context);
  // `next` has each panel's first free place.
  void PlaceTile(const SparseTile& tile, size_t first_row, const Cuts& cuts,
                 std::span<size_t> next);

  BinLayout layout_;
  size_t page_rows_ = kMaxRows;
  HostBuffer<std::byte> row_codes_;
  HostBuffer<std::byte> column_codes_;
  HostBuffer<size_t> offsets_;  // Panel after panel, and one more.
  HostBuffer<SlotIndex> slots_;
  std::vector<Panel> panels_;
  std::vector<ColumnBins> local_bins_;
  BinsView by_column_;  // If it is dense.
};

}  // namespace reproboost::cpu
