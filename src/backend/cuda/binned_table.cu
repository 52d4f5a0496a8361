#include "src/backend/cuda/binned_table.h"

#include <utility>

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// For a table too large to be kept by column as well.
struct TileCodes {
  DeviceDenseTile tile;
  const float* cuts;

  __device__ BinIndex CodeAt(size_t row, size_t column, ColumnBins bins) const {
    return bins.CodeOf(tile.values[column * tile.rows.size() + (row - tile.rows.begin)], cuts);
  }
};

// A thread fills a word.
template <typename Code, typename Source>
__global__ void PackRowsKernel(Source source, Range rows, const ColumnBins* columns, size_t width,
                               CodeWord* out) {
  const size_t words = CeilDiv(width, kCodesPerWord<Code>);
  for (size_t task = ThreadIndex(); task < rows.size() * words; task += ThreadCount()) {
    const size_t row = rows.begin + task / words;
    const Range own = Range{0, width}.Chunk(kCodesPerWord<Code>, task % words);
    CodeWord codes = 0;
    for (size_t column = own.begin; column < own.end; ++column) {
      codes |= source.CodeAt(row, column, columns[column])
               << ((column - own.begin) * 8 * sizeof(Code));
    }
    out[rows.begin * words + task] = codes;
  }
}

__global__ void BinSparseKernel(DeviceSparseTile tile, size_t first_entry,
                                const ColumnBins* columns, const float* cuts, size_t* offsets,
                                SlotIndex* slots) {
  for (size_t row = ThreadIndex(); row < tile.rows.size(); row += ThreadCount()) {
    offsets[tile.rows.begin + row + 1] = first_entry + tile.offsets[row + 1];
  }
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    const ColumnBins bins = columns[tile.columns[i]];
    slots[first_entry + i] = bins.first_slot + bins.CodeOf(tile.values[i], cuts);
  }
}

template <typename View>
__global__ void ReadCodesKernel(View view, Range rows, size_t column, ColumnBins bins,
                                BinIndex* codes) {
  for (size_t row = rows.begin + ThreadIndex(); row < rows.end; row += ThreadCount()) {
    codes[row] = view.CodeAt(row, column, bins);
  }
}

}  // namespace

BinnedTable::BinnedTable(const Device& device, const Dataset& dataset, const Cuts& cuts,
                         ColumnCodes by_column)
    : device_(device),
      rows_(dataset.rows()),
      layout_(cuts, dataset.is_sparse()),
      by_column_(std::move(by_column)) {
  by_column_.AddRest(cuts);
  columns_.Upload(layout_.columns);
  DeviceBuffer<float> device_cuts(device);
  device_cuts.Upload(cuts.values);
  switch (layout_.storage) {
    case BinStorage::kDense8:
      BinDense<uint8_t>(dataset, device_cuts.data());
      break;
    case BinStorage::kDense16:
      BinDense<uint16_t>(dataset, device_cuts.data());
      break;
    case BinStorage::kDense32:
      BinDense<uint32_t>(dataset, device_cuts.data());
      break;
    case BinStorage::kSparse:
      BinSparse(dataset, device_cuts.data());
      break;
  }
}

template <typename Code>
void BinnedTable::BinDense(const Dataset& dataset, const float* cuts) {
  const size_t words = CeilDiv(dataset.columns(), kCodesPerWord<Code>);
  words_.Reserve(dataset.storage(), rows_ * words);
  const auto pack = [&]<typename Source>(Range rows, Source source) {
    words_.Append(rows, rows.size() * words, [&](CodeWord* codes) {
      device_.Launch("pack rows", PackRowsKernel<Code, Source>,
                     device_.ThreadEach(rows.size() * words), source, rows, columns_.data(),
                     dataset.columns(), codes);
    });
  };
  if (by_column_.is_kept()) {
    const size_t tile_rows = TileRows(device_, words);
    for (size_t index = 0; index < CeilDiv(rows_, tile_rows); ++index) {
      pack(Range{0, rows_}.Chunk(tile_rows, index), by_column_.view());
    }
  } else {
    ForEachDenseTile(device_, dataset, {0, dataset.columns()},
                     [&](const DeviceDenseTile& tile) { pack(tile.rows, TileCodes{tile, cuts}); });
  }
  view_ = DenseBinsView<Code>{nullptr, words * kCodesPerWord<Code>, 1};
}

void BinnedTable::BinSparse(const Dataset& dataset, const float* cuts) {
  const size_t entries = dataset.census().entries;
  size_t* offsets = offsets_.Zeros(rows_ + 1);
  words_.Reserve(dataset.storage(), entries);
  const auto append = [&](const DeviceSparseTile& tile, size_t first_entry) {
    words_.Append(tile.rows, tile.size, [&](SlotIndex* slots) {
      device_.Launch("bin entries", BinSparseKernel,
                     device_.ThreadEach(std::max(tile.size, tile.rows.size())), tile, first_entry,
                     columns_.data(), cuts, offsets, slots);
    });
  };
  ForEachSparseTile(device_, dataset, {0, dataset.columns()}, entries, append);
  view_ = SparseBinsView{offsets, nullptr};
}

std::vector<BinIndex> BinnedTable::ReadCodes(size_t column) const {
  const DeviceBuffer<BinIndex> codes(device_, rows_);
  ForEachPage([&]<typename View>(Range rows, View view) {
    device_.Launch("read codes", ReadCodesKernel<View>, device_.ThreadEach(rows.size()), view, rows,
                   column, layout_.columns[column], codes.data());
  });
  return codes.Download(rows_);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
