#include "src/backend/cpu/binned_table.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "src/backend/cpu/bin_kernel.h"
#include "src/backend/cpu/histogram_kernel.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kTileRows = 512;
constexpr size_t kTileColumns = 32;
static_assert(kPanelColumns % kTileColumns == 0);

// From column by column to row by row. Whole blocks go by way of a buffer, which vectorises.
template <typename Code>
void Transpose(const Code* from, size_t column_stride, size_t columns, size_t rows, Code* to,
               size_t row_stride) {
  size_t column = 0;
  for (; column + kBlockColumns <= columns; column += kBlockColumns) {
    std::array<Code, kTileRows * kBlockColumns> block;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t j = 0; j < kBlockColumns; ++j) {
        block[row * kBlockColumns + j] = from[(column + j) * column_stride + row];
      }
    }
    for (size_t row = 0; row < rows; ++row) {
      std::memcpy(to + row * row_stride + column, &block[row * kBlockColumns],
                  kBlockColumns * sizeof(Code));
    }
  }
  for (; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      to[row * row_stride + column] = from[column * column_stride + row];
    }
  }
}

}  // namespace

BinnedTable::BinnedTable(const Dataset& dataset, const Cuts& cuts, SimdTarget target,
                         const Context& context)
    : layout_(cuts, dataset.is_sparse()) {
  const auto search_cuts = [&]<typename Code>(size_t column, std::span<const float> values,
                                              Code* codes) {
    std::ranges::transform(values, codes, [&](float value) {
      return static_cast<Code>(layout_.columns[column].CodeOf(value, cuts.values.data()));
    });
  };
  switch (layout_.storage) {
    case BinStorage::kDense8: {
      std::vector<CutTree> trees;
      trees.reserve(layout_.columns.size());
      for (const ColumnBins& bins : layout_.columns) trees.emplace_back(bins, cuts.values.data());
      BinDense<uint8_t>(dataset, context, [&](size_t column, auto values, uint8_t* codes) {
        FindCodes(target, trees[column], values, codes);
      });
      break;
    }
    case BinStorage::kDense16:
      BinDense<uint16_t>(dataset, context, search_cuts);
      break;
    case BinStorage::kDense32:
      BinDense<uint32_t>(dataset, context, search_cuts);
      break;
    case BinStorage::kSparse:
      BinSparse(dataset, cuts, context);
      break;
  }
  if (dataset.storage().is_on_disk()) {
    const size_t bytes = row_codes_.size() + slots_.size() * sizeof(SlotIndex);
    page_rows_ = CeilDiv(dataset.rows() + 1, bytes / dataset.storage().page_bytes + 1);
  }
}

template <typename Code, typename FindColumnCodes>
void BinnedTable::BinDense(const Dataset& dataset, const Context& context,
                           FindColumnCodes find_codes) {
  const size_t height = dataset.rows();
  const size_t width = dataset.columns();
  row_codes_ =
      dataset.storage().Allocate<std::byte>((height * width + kBlockColumns) * sizeof(Code));
  column_codes_ = dataset.storage().Allocate<std::byte>(height * width * sizeof(Code));
  auto* row_major = reinterpret_cast<Code*>(row_codes_.data());
  auto* column_major = reinterpret_cast<Code*>(column_codes_.data());
  for (size_t index = 0; index < CeilDiv(width, kPanelColumns); ++index) {
    const Range columns = Range{0, width}.Chunk(kPanelColumns, index);
    panels_.push_back({columns, layout_.SlotsOf(columns), columns.size(),
                       DenseBinsView<Code>{row_major + columns.begin * height, columns.size(), 1}});
  }
  by_column_ = DenseBinsView<Code>{column_major, 1, height};

  std::vector<HostBuffer<float>> tiles(context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kTileRows, [&](Range rows, size_t thread) {
      HostBuffer<float>& tile = tiles[thread];
      tile.EnsureSize(kTileRows * kTileColumns);
      for (size_t first = 0; first < width; first += kTileColumns) {
        const Range columns{first, std::min(first + kTileColumns, width)};
        reader.ReadDense(rows, columns, tile.data(), kTileRows);
        for (size_t column = columns.begin; column < columns.end; ++column) {
          find_codes(column, std::span(&tile[(column - first) * kTileRows], rows.size()),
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
  offsets_.resize(dataset.rows() + 1);
  slots_ = dataset.storage().Allocate<SlotIndex>(dataset.census().entries);
  size_t filled = 0;
  std::vector<SparseTile> tiles(context.threads());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    std::vector<std::vector<SlotIndex>> chunks(reader.rows().ChunkCount(kTileRows));
    context.ParallelFor(chunks.size(), [&](size_t chunk, size_t thread) {
      const Range rows = reader.rows().Chunk(kTileRows, chunk);
      SparseTile& tile = tiles[thread];
      reader.ReadSparse(rows, {0, dataset.columns()}, tile);
      std::adjacent_difference(tile.offsets.begin() + 1, tile.offsets.end(),
                               &offsets_[rows.begin + 1]);
      chunks[chunk].resize(tile.values.size());
      for (size_t entry = 0; entry < tile.values.size(); ++entry) {
        const ColumnBins bins = layout_.columns[tile.columns[entry]];
        chunks[chunk][entry] =
            bins.first_slot + bins.CodeOf(tile.values[entry], cuts.values.data());
      }
    });
    for (std::vector<SlotIndex>& chunk : chunks) {
      if (filled + chunk.size() > slots_.size()) RejectChangedFeatures();
      std::ranges::copy(chunk, slots_.data() + filled);
      filled += chunk.size();
      chunk = std::vector<SlotIndex>();
    }
  });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  by_column_ = SparseBinsView{offsets_.data(), slots_.data()};
  panels_ = {{{0, dataset.columns()}, {0, layout_.slots}, filled / dataset.rows() + 1, by_column_}};
}

}  // namespace reproboost::cpu
