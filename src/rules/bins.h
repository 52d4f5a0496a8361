// The binned table, as both back ends lay it out.
//
//   bin   Which of a column's cuts is the first above a value, or is its category.
//   code  What is stored for a cell: its bin, or one past the last bin if it is missing.
//   slot  A code's place in a histogram, where the columns follow one another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "src/numeric/float_bits.h"
#include "src/runtime/range.h"
#include "src/sketch/cuts.h"

namespace reproboost {

using BinIndex = uint32_t;
using SlotIndex = uint32_t;

struct ColumnBins {
  SlotIndex first_slot;
  uint32_t first_cut;  // The lowest value of bin 1.
  BinIndex bins;
  bool has_missing;
  // False only if the column holds FLT_MAX, which the last cut cannot exceed.
  bool last_cut_is_above;
  bool is_categorical;

  RB_HOST_DEVICE uint32_t slots() const { return bins + (has_missing ? 1 : 0); }

  // Without a missing slot, only rows of weight zero are missing, and any code does for them.
  RB_HOST_DEVICE BinIndex MissingCode() const { return has_missing ? bins : 0; }

  // `all_cuts` are those of every column.
  RB_HOST_DEVICE BinIndex CodeOf(float value, const float* all_cuts) const {
    if (IsNan(value)) return MissingCode();
    const float* cuts = all_cuts + first_cut;
    return static_cast<BinIndex>(
        PartitionPoint({0, bins - size_t{1}}, [=](size_t cut) { return cuts[cut] <= value; }));
  }
};

// Its slots start at 0.
ColumnBins BinsOfColumn(const Cuts& cuts, size_t column);

enum class BinStorage { kDense8, kDense16, kDense32, kSparse };

// The narrowest for codes below this.
BinStorage DenseStorageFor(size_t codes);

struct BinLayout {
  BinLayout(const Cuts& cuts, bool is_sparse);

  Range SlotsOf(Range some) const {
    return {columns[some.begin].first_slot,
            some.end < columns.size() ? columns[some.end].first_slot : slots};
  }

  std::vector<ColumnBins> columns;
  size_t slots = 0;
  bool has_categories = false;
  BinStorage storage = BinStorage::kSparse;
};

// A code for every cell.
template <typename Code>
struct DenseBinsView {
  const Code* codes;
  size_t row_stride;
  size_t column_stride;

  RB_HOST_DEVICE BinIndex CodeAt(size_t row, size_t column, ColumnBins /*bins*/) const {
    return codes[row * row_stride + column * column_stride];
  }
};

// The slots of the values that are present, ascending in each row.
struct SparseBinsView {
  const size_t* offsets;
  const SlotIndex* slots;

  RB_HOST_DEVICE Range Entries(size_t row) const { return {offsets[row], offsets[row + 1]}; }

  RB_HOST_DEVICE BinIndex CodeAt(size_t row, size_t /*column*/, ColumnBins bins) const {
    const Range entries = Entries(row);
    const size_t entry =
        PartitionPoint(entries, [&](size_t i) { return slots[i] < bins.first_slot; });
    const bool present = entry < entries.end && slots[entry] - bins.first_slot < bins.bins;
    return present ? slots[entry] - bins.first_slot : bins.MissingCode();
  }
};

using BinsView = std::variant<DenseBinsView<uint8_t>, DenseBinsView<uint16_t>,
                              DenseBinsView<uint32_t>, SparseBinsView>;

}  // namespace reproboost
