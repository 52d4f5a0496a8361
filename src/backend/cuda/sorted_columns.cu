#include "src/backend/cuda/sorted_columns.h"

#include "src/backend/cuda/sorter.h"
#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"
#include "src/sketch/sorted_run.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

using Run = SortedRun<uint32_t>;

struct Entries {
  uint32_t* keys;
  uint64_t* weights;
  RowView data;

  __device__ void Set(size_t entry, size_t row, float value) const {
    keys[entry] = IsNan(value) || data.Units(row) == 0 ? ColumnKeys::kMissing : OrderedKey(value);
    if (weights != nullptr) weights[entry] = data.Units(row);
  }
};

__global__ void CollectDenseKernel(DeviceDenseTile tile, Entries entries) {
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    const size_t row = tile.rows.begin + i % tile.rows.size();
    entries.Set(i / tile.rows.size() * entries.data.count + row, row, tile.values[i]);
  }
}

// A column that has grown since it was counted leaves another short, which the sketch refuses.
__global__ void CollectSparseKernel(DeviceSparseTile tile, size_t first_column,
                                    const size_t* starts, uint32_t* filled, Entries entries) {
  for (size_t row = ThreadIndex(); row < tile.rows.size(); row += ThreadCount()) {
    for (size_t i = tile.offsets[row]; i < tile.offsets[row + 1]; ++i) {
      const size_t column = tile.columns[i] - first_column;
      const size_t entry = starts[column] + atomicAdd(&filled[column], 1U);
      if (entry < starts[column + 1]) entries.Set(entry, tile.rows.begin + row, tile.values[i]);
    }
  }
}

__global__ void FindRunsKernel(const uint32_t* keys, const uint64_t* weights, const size_t* starts,
                               size_t columns, Run* runs, ColumnTotal* totals) {
  for (size_t column = ThreadIndex(); column < columns; column += ThreadCount()) {
    const size_t begin = starts[column];
    const size_t end = PartitionPoint({begin, starts[column + 1]},
                                      [&](size_t i) { return keys[i] != ColumnKeys::kMissing; });
    runs[column] = {keys + begin, weights == nullptr ? nullptr : weights + begin, end - begin};
    totals[column] = runs[column].Total();
  }
}

__global__ void SelectKernel(const Run* runs, const RankQuery* queries, size_t count,
                             RankedValue* values) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    values[i] = runs[queries[i].column].Select(queries[i].rank);
  }
}

__global__ void WeightsBelowKernel(const Run* runs, const KeyQuery* queries, size_t count,
                                   uint64_t* weights) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    weights[i] = runs[queries[i].column].WeightBelowKey(queries[i].key);
  }
}

ColumnKeys RoomFor(const Device& device, const RowView& data, std::vector<size_t> starts) {
  const size_t size = starts.back();
  return {DeviceBuffer<uint32_t>(device, size),
          DeviceBuffer<uint64_t>(device, data.weights == nullptr ? 0 : size), std::move(starts)};
}

class SortedColumns final : public LocalDistributions {
 public:
  SortedColumns(const Device& device, const ColumnKeys& given)
      : device_(device), keys_(device, given.keys.size()), runs_(device, given.starts.size() - 1) {
    Sorter sorter(device);
    if (given.weights.size() != 0) weights_.Zeros(keys_.size() + 1);
    sorter.Sort({given.keys.data(), keys_.data(), given.weights.data(), weights_.data()},
                given.starts);
    if (weights_.size() != 0) sorter.RunningSums(weights_.data(), weights_.size());

    const size_t columns = runs_.size();
    DeviceBuffer<size_t> starts(device);
    const DeviceBuffer<ColumnTotal> totals(device, columns);
    device.Launch("find sorted columns", FindRunsKernel, device.ThreadEach(columns), keys_.data(),
                  weights_.data(), starts.Upload(given.starts), columns, runs_.data(),
                  totals.data());
    totals_ = totals.Download(columns);
  }

  std::vector<ColumnTotal> Totals() override { return totals_; }

  std::vector<RankedValue> Select(std::span<const RankQuery> queries) override {
    const Device::Scope scope(device_);
    device_.Launch("select by rank", SelectKernel, device_.ThreadEach(queries.size()), runs_.data(),
                   queries_.Upload(queries), queries.size(), values_.EnsureDefined(queries.size()));
    return values_.Download(queries.size());
  }

  std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) override {
    const Device::Scope scope(device_);
    device_.Launch("weigh values", WeightsBelowKernel, device_.ThreadEach(queries.size()),
                   runs_.data(), key_queries_.Upload(queries), queries.size(),
                   below_.EnsureSize(queries.size()));
    return below_.Download(queries.size());
  }

 private:
  const Device& device_;
  DeviceBuffer<uint32_t> keys_;
  DeviceBuffer<uint64_t> weights_{device_};  // Running sums, of which only differences are used.
  DeviceBuffer<Run> runs_;
  std::vector<ColumnTotal> totals_;
  DeviceBuffer<RankQuery> queries_{device_};
  DeviceBuffer<RankedValue> values_{device_};
  DeviceBuffer<KeyQuery> key_queries_{device_};
  DeviceBuffer<uint64_t> below_{device_};
};

}  // namespace

ColumnKeys CollectColumns(const Device& device, const Dataset& dataset, const RowView& data,
                          Range columns) {
  std::vector<size_t> starts = {0};
  for (size_t column = columns.begin; column < columns.end; ++column) {
    starts.push_back(starts.back() +
                     (dataset.is_sparse() ? dataset.census().column_entries[column] : data.count));
  }
  ColumnKeys all = RoomFor(device, data, std::move(starts));
  const Entries entries{all.keys.data(), all.weights.data(), data};
  if (!dataset.is_sparse()) {
    ForEachDenseTile(device, dataset, columns, [&](const DeviceDenseTile& tile) {
      device.Launch("collect columns", CollectDenseKernel, device.ThreadEach(tile.size), tile,
                    entries);
    });
    return all;
  }
  DeviceBuffer<size_t> own_starts(device);
  DeviceBuffer<uint32_t> filled(device);
  own_starts.Upload(all.starts);
  filled.Zeros(columns.size());
  all.keys.FillBytes(all.keys.size(), 0xFF);
  all.weights.Zeros(all.weights.size());
  ForEachSparseTile(device, dataset, columns, all.keys.size(),
                    [&](const DeviceSparseTile& tile, size_t /*first_entry*/) {
                      device.Launch("collect columns", CollectSparseKernel,
                                    device.ThreadEach(tile.rows.size()), tile, columns.begin,
                                    own_starts.data(), filled.data(), entries);
                    });
  return all;
}

ColumnKeys CollectLabels(const Device& device, const RowView& data) {
  ColumnKeys all = RoomFor(device, data, {0, data.count});
  device.Launch("collect labels", CollectDenseKernel, device.ThreadEach(data.count),
                {{0, data.count}, data.count, data.labels},
                {all.keys.data(), all.weights.data(), data});
  return all;
}

std::unique_ptr<LocalDistributions> SortColumns(const Device& device, const ColumnKeys& columns) {
  return std::make_unique<SortedColumns>(device, columns);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
