#include "src/backend/cuda/binned_table.h"

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// A thread fills a word. Its neighbours take the same columns, and so search the same cuts.
template <typename Code>
__global__ void BinDenseKernel(DeviceDenseTile tile, const ColumnBins* columns, size_t words,
                               const float* cuts, CodeWord* out) {
  const size_t height = tile.rows.size();
  for (size_t task = ThreadIndex(); task < words * height; task += ThreadCount()) {
    const size_t i = task % height;
    const size_t word = task / height;
    CodeWord codes = 0;
    for (unsigned place = 0; place < kCodesPerWord<Code>; ++place) {
      const size_t column = word * kCodesPerWord<Code> + place;
      if (column * height >= tile.size) break;
      const BinIndex code = columns[column].CodeOf(tile.values[column * height + i], cuts);
      codes |= code << (place * 8 * sizeof(Code));
    }
    out[(tile.rows.begin + i) * words + word] = codes;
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

BinnedTable::BinnedTable(const Device& device, const Dataset& dataset, const Cuts& cuts)
    : device_(device), rows_(dataset.rows()), layout_(cuts, dataset.is_sparse()) {
  columns_.Upload(layout_.columns);
  DeviceBuffer<float> device_cuts;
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
  words_ = {device_, dataset.storage(), rows_ * words};
  ForEachDenseTile(device_, dataset, {0, dataset.columns()}, [&](const DeviceDenseTile& tile) {
    const size_t size = tile.rows.size() * words;
    words_.Append(tile.rows, size, [&](CodeWord* codes) {
      device_.Launch(BinDenseKernel<Code>, device_.ThreadEach(size), tile, columns_.data(), words,
                     cuts, codes);
    });
  });
  view_ = DenseBinsView<Code>{nullptr, words * kCodesPerWord<Code>, 1};
}

void BinnedTable::BinSparse(const Dataset& dataset, const float* cuts) {
  const size_t entries = dataset.census().entries;
  size_t* offsets = offsets_.Zeros(rows_ + 1);
  words_ = {device_, dataset.storage(), entries};
  const auto append = [&](const DeviceSparseTile& tile, size_t first_entry) {
    words_.Append(tile.rows, tile.size, [&](SlotIndex* slots) {
      device_.Launch(BinSparseKernel, device_.ThreadEach(std::max(tile.size, tile.rows.size())),
                     tile, first_entry, columns_.data(), cuts, offsets, slots);
    });
  };
  ForEachSparseTile(device_, dataset, {0, dataset.columns()}, entries, append);
  view_ = SparseBinsView{offsets, nullptr};
}

std::vector<BinIndex> BinnedTable::ReadCodes(size_t column) const {
  const DeviceBuffer<BinIndex> codes(rows_);
  ForEachPage([&]<typename View>(Range rows, View view) {
    device_.Launch(ReadCodesKernel<View>, device_.ThreadEach(rows.size()), view, rows, column,
                   layout_.columns[column], codes.data());
  });
  return Download(codes.data(), rows_);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
