#include "src/backend/cuda/column_codes.h"

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__device__ float ValueOf(float value) { return value; }
__device__ float ValueOf(uint32_t key) { return ValueOfKey(key); }

struct BinJob {
  const CodeColumn* columns;
  const ColumnBins* bins;
  const float* cuts;
};

// Neighbouring threads take one column, and so search the same cuts.
template <typename Value>
__global__ void BinColumnsKernel(Range rows, size_t size, const Value* values, BinJob job) {
  for (size_t i = ThreadIndex(); i < size; i += ThreadCount()) {
    const size_t column = i / rows.size();
    const BinIndex code = job.bins[column].CodeOf(ValueOf(values[i]), job.cuts);
    job.columns[column].With(rows.begin + i % rows.size(),
                             [&]<typename Code>(Code& own) { own = static_cast<Code>(code); });
  }
}

size_t BytesOf(size_t rows, BinStorage storage) {
  constexpr size_t kSector = 32;
  const size_t wider = storage == BinStorage::kDense16 ? 2 : 4;
  return CeilDiv(rows * (storage == BinStorage::kDense8 ? 1 : wider), kSector) * kSector;
}

}  // namespace

ColumnCodes::ColumnCodes(const Device& device, const Dataset& dataset)
    : device_(device),
      dataset_(dataset),
      is_kept_(!dataset.is_sparse()),
      bytes_left_(device.PageBytes() / 2),
      columns_(device, is_kept_ ? dataset.columns() : 0) {}

template <typename ForEachTile>
void ColumnCodes::Bin(Range columns, const Cuts& cuts, ForEachTile for_each_tile) {
  if (!is_kept_ || columns.size() == 0) return;
  const size_t first_cut = cuts.ptrs[columns.begin];
  std::vector<ColumnBins> bins;
  std::vector<CodeColumn> own;
  size_t bytes = 0;
  for (size_t column = columns.begin; column < columns.end; ++column) {
    bins.push_back(BinsOfColumn(cuts, column));
    bins.back().first_cut -= first_cut;
    own.push_back({nullptr, DenseStorageFor(bins.back().slots())});
    bytes += BytesOf(dataset_.rows(), own.back().storage);
  }
  is_kept_ = bytes <= bytes_left_;
  if (!is_kept_) return memory_.clear();
  bytes_left_ -= bytes;
  added_ = columns.end;

  std::byte* next = memory_.emplace_back(device_, bytes).data();
  for (CodeColumn& column : own) {
    column.codes = next;
    next += BytesOf(dataset_.rows(), column.storage);
  }
  device_.CopyIn<CodeColumn>(own, columns_.data() + columns.begin);
  DeviceBuffer<ColumnBins> device_bins(device_);
  DeviceBuffer<float> device_cuts(device_);
  const BinJob job{columns_.data() + columns.begin, device_bins.Upload(bins),
                   device_cuts.Upload(std::span(cuts.values).subspan(first_cut))};
  for_each_tile([&]<typename Value>(Range rows, const Value* values) {
    const size_t size = rows.size() * columns.size();
    device_.Launch("bin columns", BinColumnsKernel<Value>, device_.ThreadEach(size), rows, size,
                   values, job);
  });
}

void ColumnCodes::Add(Range columns, const Cuts& cuts, const ColumnKeys& keys) {
  Bin(columns, cuts, [&](auto bin) { bin({0, dataset_.rows()}, keys.keys.data()); });
}

void ColumnCodes::AddRest(const Cuts& cuts) {
  const Range rest{added_, dataset_.columns()};
  Bin(rest, cuts, [&](auto bin) {
    ForEachDenseTile(device_, dataset_, rest,
                     [&](const DeviceDenseTile& tile) { bin(tile.rows, tile.values); });
  });
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
