#include "src/backend/cuda/binned_table.h"

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// Neighbouring threads take the same column, and so search the same cuts.
template <typename Code>
__global__ void BinDenseKernel(DeviceDenseTile tile, const ColumnBins* columns, size_t width,
                               const float* cuts, Code* codes) {
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    const size_t row = tile.rows.begin + i % tile.rows.size();
    const size_t column = i / tile.rows.size();
    codes[row * width + column] = static_cast<Code>(columns[column].CodeOf(tile.values[i], cuts));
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
__global__ void ReadCodesKernel(View view, size_t rows, size_t column, ColumnBins bins,
                                BinIndex* codes) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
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
    case BinStorage::kSparse:
      BinSparse(dataset, device_cuts.data());
      break;
  }
}

template <typename Code>
void BinnedTable::BinDense(const Dataset& dataset, const float* cuts) {
  const size_t width = dataset.columns();
  auto* codes = reinterpret_cast<Code*>(codes_.EnsureSize(rows_ * width * sizeof(Code)));
  ForEachDenseTile(device_, dataset, {0, width}, [&](const DeviceDenseTile& tile) {
    device_.Launch(BinDenseKernel<Code>, device_.ThreadEach(tile.size), tile, columns_.data(),
                   width, cuts, codes);
  });
  view_ = DenseBinsView<Code>{codes, width, 1};
}

void BinnedTable::BinSparse(const Dataset& dataset, const float* cuts) {
  const size_t entries = dataset.census().entries;
  size_t* offsets = offsets_.Zeros(rows_ + 1);
  SlotIndex* slots = slots_.EnsureSize(entries);
  ForEachSparseTile(device_, dataset, {0, dataset.columns()}, entries,
                    [&](const DeviceSparseTile& tile, size_t first_entry) {
                      device_.Launch(BinSparseKernel,
                                     device_.ThreadEach(std::max(tile.size, tile.rows.size())),
                                     tile, first_entry, columns_.data(), cuts, offsets, slots);
                    });
  view_ = SparseBinsView{offsets, slots};
}

std::vector<BinIndex> BinnedTable::ReadCodes(size_t column) const {
  const DeviceBuffer<BinIndex> codes(rows_);
  std::visit(
      [&](auto view) {
        device_.Launch(ReadCodesKernel<decltype(view)>, device_.ThreadEach(rows_), view, rows_,
                       column, layout_.columns[column], codes.data());
      },
      view_);
  return Download(codes.data(), rows_);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
