#include "src/backend/cpu/binned_table.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>

#include "src/backend/cpu/bin_kernel.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kTileRows = 512;
constexpr size_t kTileColumns = 32;
static_assert(kPanelColumns % kTileColumns == 0);

// From column by column to row by row. Whole groups go by way of a buffer, which vectorises.
template <typename Code>
void Transpose(const Code* from, size_t column_stride, size_t columns, size_t rows, Code* to,
               size_t row_stride) {
  size_t column = 0;
  for (; column + kGroupColumns <= columns; column += kGroupColumns) {
    std::array<Code, kTileRows * kGroupColumns> block;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t j = 0; j < kGroupColumns; ++j) {
        block[row * kGroupColumns + j] = from[(column + j) * column_stride + row];
      }
    }
    for (size_t row = 0; row < rows; ++row) {
      std::memcpy(to + row * row_stride + column, &block[row * kGroupColumns],
                  kGroupColumns * sizeof(Code));
    }
  }
  for (; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      to[row * row_stride + column] = from[column * column_stride + row];
    }
  }
}

// The quickest way to ColumnBins::CodeOf for one column.
class ColumnCoder {
 public:
  ColumnCoder(ColumnBins bins, const Cuts& cuts, SimdTarget target)
      : bins_(bins), all_cuts_(cuts.values.data()), target_(target) {
    if (DenseStorageFor(bins.slots()) == BinStorage::kDense8) tree_.emplace(bins, all_cuts_);
  }

  template <typename Code>
  void Find(std::span<const float> values, Code* codes) const {
    if (!tree_) {
      std::ranges::transform(values, codes,
                             [&](float value) { return static_cast<Code>(Search(value)); });
    } else if constexpr (sizeof(Code) == 1) {
      FindCodes(target_, *tree_, values, codes);
    } else {
      std::array<uint8_t, kTileRows> narrow;
      FindCodes(target_, *tree_, values, narrow.data());
      std::copy_n(narrow.begin(), values.size(), codes);
    }
  }

 private:
  // Nearly all of a column's categories occur, so a bin lies at most a few below its category.
  BinIndex Search(float value) const {
    if (!bins_.is_categorical || IsNan(value)) return bins_.CodeOf(value, all_cuts_);
    const float* categories = all_cuts_ + bins_.first_cut - 1;
    const auto absent = static_cast<size_t>(categories[bins_.bins - 1]) + 1 - bins_.bins;
    const size_t highest = std::min<size_t>(static_cast<size_t>(value), bins_.bins - 1);
    return static_cast<BinIndex>(
        PartitionPoint({highest - std::min(highest, absent), highest},
                       [&](size_t bin) { return categories[bin + 1] <= value; }));
  }

  ColumnBins bins_;
  const float* all_cuts_;
  SimdTarget target_;
  std::optional<CutTree> tree_;
};

// Panels' histograms should fit in the cache, but each costs an offset for every row.
size_t SparsePanelWidth(const Dataset& dataset, const BinLayout& layout) {
  constexpr size_t kWantedSlots = size_t{1} << 15;
  constexpr size_t kFewestRowValues = 6;
  const size_t most = dataset.census().entries / dataset.rows() / kFewestRowValues;
  return CeilDiv(dataset.columns(),
                 std::max<size_t>(std::min(layout.slots / kWantedSlots, most), 1));
}

}  // namespace

BinnedTable::BinnedTable(const Dataset& dataset, const Cuts& cuts, SimdTarget target,
                         const Context& context)
    : layout_(cuts, dataset.is_sparse()) {
  switch (layout_.storage) {
    case BinStorage::kDense8:
      BinDense<uint8_t>(dataset, cuts, target, context);
      break;
    case BinStorage::kDense16:
      BinDense<uint16_t>(dataset, cuts, target, context);
      break;
    case BinStorage::kDense32:
      BinDense<uint32_t>(dataset, cuts, target, context);
      break;
    case BinStorage::kSparse:
      BinSparse(dataset, cuts, context);
      break;
  }
  local_bins_ = layout_.columns;
  for (Panel& panel : panels_) {
    const auto own = std::span(local_bins_).subspan(panel.columns.begin, panel.columns.size());
    for (ColumnBins& bins : own) bins.first_slot -= panel.slots.begin;
    panel.local_bins = own;
  }
  if (dataset.storage().is_on_disk()) {
    const size_t bytes = row_codes_.size() + slots_.size() * sizeof(SlotIndex);
    page_rows_ = CeilDiv(dataset.rows() + 1, bytes / dataset.storage().page_bytes + 1);
  }
}

template <typename Code>
void BinnedTable::BinDense(const Dataset& dataset, const Cuts& cuts, SimdTarget target,
                           const Context& context) {
  const size_t height = dataset.rows();
  const size_t width = dataset.columns();
  row_codes_ =
      dataset.storage().Allocate<std::byte>((height * width + 2 * kGroupColumns) * sizeof(Code));
  column_codes_ = dataset.storage().Allocate<std::byte>(height * width * sizeof(Code));
  auto* row_major = reinterpret_cast<Code*>(row_codes_.data());
  auto* column_major = reinterpret_cast<Code*>(column_codes_.data());
  std::fill_n(row_major + height * width, 2 * kGroupColumns, 0);
  for (size_t index = 0; index < CeilDiv(width, kPanelColumns); ++index) {
    const Range columns = Range{0, width}.Chunk(kPanelColumns, index);
    panels_.push_back({columns, layout_.SlotsOf(columns), columns.size(),
                       DenseBinsView<Code>{row_major + columns.begin * height, columns.size(), 1}});
  }
  by_column_ = DenseBinsView<Code>{column_major, 1, height};

  std::vector<ColumnCoder> coders;
  coders.reserve(width);
  for (const ColumnBins& bins : layout_.columns) coders.emplace_back(bins, cuts, target);
  std::vector<HostBuffer<float>> tiles(context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kTileRows, [&](Range rows, size_t thread) {
      HostBuffer<float>& tile = tiles[thread];
      tile.EnsureSize(kTileRows * kTileColumns);
      for (size_t first = 0; first < width; first += kTileColumns) {
        const Range columns{first, std::min(first + kTileColumns, width)};
        reader.ReadDense(rows, columns, tile.data(), kTileRows);
        for (size_t column = columns.begin; column < columns.end; ++column) {
          coders[column].Find(std::span(&tile[(column - first) * kTileRows], rows.size()),
                              column_major + column * height + rows.begin);
        }
        const Range panel = panels_[first / kPanelColumns].columns;
        Transpose(
            column_major + first * height + rows.begin, height, columns.size(), rows.size(),
            row_major + panel.begin * height + rows.begin * panel.size() + (first - panel.begin),
            panel.size());
      }
    });
  });
}

void BinnedTable::BinSparse(const Dataset& dataset, const Cuts& cuts, const Context& context) {
  const Range all{0, dataset.columns()};
  const size_t width = SparsePanelWidth(dataset, layout_);
  offsets_ = dataset.storage().Allocate<size_t>(all.ChunkCount(width) * dataset.rows() + 1);
  slots_ = dataset.storage().Allocate<SlotIndex>(dataset.census().entries);
  std::vector<Range> rooms;  // What each panel has not yet filled of the slots.
  for (size_t index = 0, filled = 0; index < all.ChunkCount(width); ++index) {
    const Range columns = all.Chunk(width, index);
    const auto* counts = dataset.census().column_entries.data();
    const size_t entries = std::reduce(counts + columns.begin, counts + columns.end, size_t{0});
    panels_.push_back({columns, layout_.SlotsOf(columns), entries / dataset.rows() + 1,
                       SparseBinsView{&offsets_[index * dataset.rows()], slots_.data()}});
    rooms.push_back({filled, filled + entries});
    filled += entries;
  }
  offsets_[offsets_.size() - 1] = rooms.back().end;

  // Tiles are read a wave at a time, since their places follow from the sizes of those before.
  struct Tile {
    SparseTile values;
    std::vector<size_t> next;  // For each panel, first its entries, and then the place of the next.
  };
  std::vector<Tile> tiles(2 * context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    const size_t wave_rows = tiles.size() * kTileRows;
    for (size_t index = 0; index < reader.rows().ChunkCount(wave_rows); ++index) {
      const Range wave = reader.rows().Chunk(wave_rows, index);
      const std::span own = std::span(tiles).first(wave.ChunkCount(kTileRows));
      context.ParallelFor(own.size(), [&](size_t i, size_t /*thread*/) {
        reader.ReadSparse(wave.Chunk(kTileRows, i), all, own[i].values);
        own[i].next.assign(panels_.size(), 0);
        for (const uint32_t column : own[i].values.columns) ++own[i].next[column / width];
      });
      for (Tile& tile : own) {
        for (size_t panel = 0; Range& room : rooms) {
          room.begin += std::exchange(tile.next[panel++], room.begin);
          if (room.begin > room.end) RejectChangedFeatures();
        }
      }
      context.ParallelFor(own.size(), [&](size_t i, size_t /*thread*/) {
        PlaceTile(own[i].values, wave.Chunk(kTileRows, i).begin, cuts, own[i].next);
      });
    }
  });
  if (std::ranges::any_of(rooms, &Range::size)) RejectChangedFeatures();
}

void BinnedTable::PlaceTile(const SparseTile& tile, size_t first_row, const Cuts& cuts,
                            std::span<size_t> next) {
  const size_t height = (offsets_.size() - 1) / panels_.size();
  for (size_t row = 0, entry = 0; row + 1 < tile.offsets.size(); ++row) {
    for (size_t panel = 0; panel < panels_.size(); ++panel) {
      offsets_[panel * height + first_row + row] = next[panel];
      for (; entry < tile.offsets[row + 1] && tile.columns[entry] < panels_[panel].columns.end;
           ++entry) {
        const ColumnBins bins = layout_.columns[tile.columns[entry]];
        slots_[next[panel]++] =
            bins.first_slot + bins.CodeOf(tile.values[entry], cuts.values.data());
      }
    }
  }
}

}  // namespace reproboost::cpu
