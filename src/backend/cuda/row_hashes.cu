#include "src/backend/cuda/row_hashes.h"

#include <algorithm>
#include <vector>
#include "src/backend/cuda/copies.h"
#include "src/backend/cuda/upload.h"
#include "src/backend/cuda/warp.h"
#include "src/data/canonical.h"
#include "src/data/row_hash.h"
#include "src/data/row_keys.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct RankedCells {
  CellsView cells;
  const uint32_t* ranks;
};

// Calls visit(tile, cells) on features that are on the device.
template <typename Visit>
void ForEachTileOfCells(const Device& device, const Dataset& dataset,
                        std::span<const uint32_t> ranks, Visit visit) {
  const Cells cells(dataset.schema());
  DeviceBuffer<uint8_t> flags(device);
  DeviceBuffer<size_t> starts(device);
  DeviceBuffer<uint64_t> identities(device);
  DeviceBuffer<uint32_t> own_ranks(device);
  const RankedCells ranked{{flags.Upload(cells.is_categorical), starts.Upload(cells.starts),
                            identities.Upload(cells.identities)},
                           own_ranks.Upload(ranks)};
  ForEachDenseTile(device, dataset, {0, dataset.columns()},
                   [&](const DeviceDenseTile& tile) { visit(tile, ranked); });
}

// A code that has changed since its dataset was checked must not be looked up.
__device__ bool HasCell(const CellsView& cells, size_t column, float value) {
  return !IsNan(value) && (cells.is_categorical[column] == 0 || value >= 0);
}

__global__ void HashFeaturesKernel(DeviceDenseTile tile, RankedCells ranked, SetHash* hashes) {
  const size_t height = tile.rows.size();
  for (size_t i = ThreadIndex(); i < height; i += ThreadCount()) {
    SetHash hash{};
    for (size_t column = 0; column * height < tile.size; ++column) {
      const float value = tile.values[column * height + i];
      if (HasCell(ranked.cells, column, value))
        hash.Add(ranked.cells.Of(column, ranked.ranks[column], value));
    }
    hashes[tile.rows.begin + i] = hash;
  }
}

__global__ void HashRowDataKernel(RowView data, SetHash* contents) {
  for (size_t row = ThreadIndex(); row < data.count; row += ThreadCount()) {
    contents[row] = WithRowData(contents[row], data, row);
  }
}

__global__ void ContentKeysKernel(const SetHash* contents, size_t rows, CopyCounter counter,
                                  uint64_t* keys) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    const SetHash own = contents[row];
    const auto is_alike = [&](RowIndex other) { return contents[other] == own; };
    keys[row] = KeyOfContent(own, counter.Next(row, own.low, is_alike));
  }
}

__global__ void IdKeysKernel(RowView data, uint64_t* keys) {
  for (size_t row = ThreadIndex(); row < data.count; row += ThreadCount()) {
    keys[row] = KeyOfId(data.ids[row]);
  }
}

// Sums of hashes, with copies of each so that threads seldom meet at one.
struct SpreadSums {
  uint64_t* words;
  size_t copies;

  __device__ void Add(size_t sum, size_t spreader, uint64_t amount) const {
    FetchAdd(&words[sum * copies + spreader % copies], amount);
  }
};

class SpreadSumsMemory {
 public:
  SpreadSumsMemory(const Device& device, size_t count)
      : count_(count), copies_(std::clamp<size_t>(8192 / count, 1, 256)), words_(device) {
    words_.Zeros(count * copies_);
  }

  SpreadSums view() const { return {words_.data(), copies_}; }

  std::vector<uint64_t> Totals() const {
    const std::vector<uint64_t> words = words_.Download(count_ * copies_);
    std::vector<uint64_t> totals(count_);
    for (size_t i = 0; i < words.size(); ++i) totals[i / copies_] += words[i];
    return totals;
  }

 private:
  size_t count_;
  size_t copies_;
  DeviceBuffer<uint64_t> words_;
};

// A warp takes neighbouring rows.
__global__ void FingerprintKernel(DeviceDenseTile tile, RankedCells ranked, RowView data,
                                  SpreadSums by_column, SpreadSums row_sums) {
  const size_t height = tile.rows.size();
  for (size_t i = ThreadIndex(); i - Lane() < height; i += ThreadCount()) {
    uint64_t features = 0;
    for (size_t column = 0; column * height < tile.size; ++column) {
      const float value = i < height ? tile.values[column * height + i] : MissingValue();
      const uint64_t fingerprint = HasCell(ranked.cells, column, value)
                                       ? CellFingerprint(ranked.cells.Of(column, 0, value))
                                       : 0;
      features += fingerprint * RankFactor(ranked.ranks[column]);
      const uint64_t sum = ReduceToFirstLane(fingerprint, Plus());
      if (Lane() == 0) by_column.Add(column, WarpIndex(), sum);
    }
    if (i >= height) continue;
    FingerprintRow(data, tile.rows.begin + i, features,
                   [&](size_t sum, uint64_t amount) { row_sums.Add(sum, i, amount); });
  }
}

}  // namespace

void MakeRowKeysOn(const Device& device, const Dataset& dataset, const RowView& data,
                   std::span<const uint32_t> ranks, QueryOrder order,
                   DeviceBuffer<uint64_t>& keys) {
  const LaunchShape each_row = device.ThreadEach(data.count);
  if (dataset.fields().ids != 0) {
    return device.Launch("make row keys", IdKeysKernel, each_row, data, keys.Resize(data.count));
  }
  // Identical rows are numbered over all workers, who meet on the host. Queries are there too.
  if (!dataset.workers().is_alone() || dataset.queries() != nullptr) {
    keys.Upload(RowKeysOf(dataset, ranks, device.context(), order));
    return;
  }
  DeviceBuffer<SetHash> contents(device, data.count);
  if (dataset.on_device() == nullptr) {
    // Features on the host are cheaper to hash there than to copy again.
    contents.Upload(HashFeatures(dataset, ranks, device.context()));
  } else {
    ForEachTileOfCells(device, dataset, ranks, [&](DeviceDenseTile tile, RankedCells cells) {
      device.Launch("hash features", HashFeaturesKernel, device.ThreadEach(tile.rows.size()), tile,
                    cells, contents.data());
    });
  }
  DeviceBuffer<CopyCounter::Slot> slots(device);
  device.Launch("hash labels", HashRowDataKernel, each_row, data, contents.data());
  device.Launch("make row keys", ContentKeysKernel, each_row, contents.data(), data.count,
                CopyCounter::For(data.count, slots), keys.Resize(data.count));
}

Fingerprints FingerprintOn(const Device& device, const Dataset& dataset, const RowView& data,
                           std::span<const uint32_t> ranks) {
  const SpreadSumsMemory by_column(device, ranks.size());
  const SpreadSumsMemory row_sums(device, RowSumCount(data.targets, data.margin_columns));
  ForEachTileOfCells(device, dataset, ranks, [&](DeviceDenseTile tile, RankedCells cells) {
    device.Launch("fingerprint rows", FingerprintKernel, device.ThreadEach(tile.rows.size()), tile,
                  cells, data, by_column.view(), row_sums.view());
  });
  return FingerprintsOf(dataset, ranks, row_sums.Totals(), by_column.Totals());
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
