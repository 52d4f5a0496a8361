// A key is a column above a value's OrderedKey, so that one radix sort orders every column.
#include "src/backend/cuda/sorted_columns.h"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <exception>
#include <numeric>
#include <vector>

#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"
#include "src/sketch/sorted_run.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

using Run = SortedRun<uint64_t>;

struct Entries {
  uint64_t* keys;
  uint64_t* weights;  // Null, as is the next, if the table has no weights.
  const uint32_t* row_weights;

  // Missing values sort after every column.
  __device__ void Set(size_t entry, size_t row, uint64_t column, float value) const {
    keys[entry] = IsNan(value) ? ~uint64_t{0} : (column << 32) | OrderedKey(value);
    if (weights != nullptr) weights[entry] = row_weights[row];
  }
};

__global__ void AppendDenseKernel(DeviceDenseTile tile, size_t first_entry, Entries entries) {
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    const size_t row = tile.rows.begin + i % tile.rows.size();
    entries.Set(first_entry + i, row, i / tile.rows.size(), tile.values[i]);
  }
}

__global__ void AppendSparseKernel(DeviceSparseTile tile, size_t first_column, size_t first_entry,
                                   Entries entries) {
  for (size_t row = ThreadIndex(); row < tile.rows.size(); row += ThreadCount()) {
    for (size_t i = tile.offsets[row]; i < tile.offsets[row + 1]; ++i) {
      entries.Set(first_entry + i, tile.rows.begin + row, tile.columns[i] - first_column,
                  tile.values[i]);
    }
  }
}

__global__ void FindRunsKernel(Run all, size_t columns, Run* runs, ColumnTotal* totals) {
  const auto start_of = [&](size_t column) {
    return PartitionPoint({0, all.size}, [&](size_t i) { return (all.keys[i] >> 32) < column; });
  };
  for (size_t column = ThreadIndex(); column < columns; column += ThreadCount()) {
    const size_t begin = start_of(column);
    const uint64_t* weights = all.running_weight == nullptr ? nullptr : all.running_weight + begin;
    runs[column] = {all.keys + begin, weights, start_of(column + 1) - begin};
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

size_t EntryCount(const Dataset& dataset, Range columns) {
  if (!dataset.is_sparse()) return dataset.rows() * columns.size();
  const size_t* counts = dataset.census().column_entries.data();
  return std::accumulate(counts + columns.begin, counts + columns.end, size_t{0});
}

class SortedColumns final : public LocalDistributions {
 public:
  SortedColumns(const Device& device, const Dataset& dataset, Range columns)
      : device_(device), keys_(EntryCount(dataset, columns)), runs_(columns.size()) {
    if (!dataset.weights().empty()) weights_.Zeros(keys_.size() + 1);
    Collect(dataset, columns);
    Sort();
    const DeviceBuffer<ColumnTotal> totals(columns.size());
    device.Launch(FindRunsKernel, device.ThreadEach(columns.size()),
                  Run{keys_.data(), weights_.data(), keys_.size()}, columns.size(), runs_.data(),
                  totals.data());
    totals_ = Download(totals.data(), columns.size());
  }

  std::vector<ColumnTotal> Totals() override { return totals_; }

  std::vector<RankedValue> Select(std::span<const RankQuery> queries) override {
    const Device::Scope scope(device_);
    device_.Launch(SelectKernel, device_.ThreadEach(queries.size()), runs_.data(),
                   queries_.Upload(queries), queries.size(), values_.EnsureDefined(queries.size()));
    return Download(values_.data(), queries.size());
  }

  std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) override {
    const Device::Scope scope(device_);
    device_.Launch(WeightsBelowKernel, device_.ThreadEach(queries.size()), runs_.data(),
                   key_queries_.Upload(queries), queries.size(), below_.EnsureSize(queries.size()));
    return Download(below_.data(), queries.size());
  }

 private:
  void Collect(const Dataset& dataset, Range columns) {
    DeviceBuffer<uint32_t> row_weights;
    const Entries entries{keys_.data(), weights_.data(),
                          row_weights.Upload(dataset.weight_units())};
    if (dataset.is_sparse()) {
      ForEachSparseTile(device_, dataset, columns, keys_.size(),
                        [&](const DeviceSparseTile& tile, size_t first_entry) {
                          device_.Launch(AppendSparseKernel, device_.ThreadEach(tile.rows.size()),
                                         tile, columns.begin, first_entry, entries);
                        });
    } else {
      ForEachDenseTile(device_, dataset, columns, [&](const DeviceDenseTile& tile) {
        device_.Launch(AppendDenseKernel, device_.ThreadEach(tile.size), tile,
                       tile.rows.begin * columns.size(), entries);
      });
    }
  }

  // Leaves running sums in place of the weights. They may wrap around: only differences are used.
  void Sort() {
    namespace thrust = THRUST_NS_QUALIFIER;
    uint64_t* keys = keys_.data();
    uint64_t* weights = weights_.data();
    const size_t size = keys_.size();
    if (size == 0) return;
    try {
      if (weights == nullptr) {
        thrust::sort(thrust::device, keys, keys + size);
      } else {
        thrust::sort_by_key(thrust::device, keys, keys + size, weights);
        thrust::exclusive_scan(thrust::device, weights, weights + size + 1, weights, uint64_t{0});
      }
    } catch (const std::bad_alloc&) {
      Check(cudaErrorMemoryAllocation, "sort");
    } catch (const std::exception& error) {
      cudaGetLastError();
      Fail(ErrorKind::kDevice, "CUDA failed to sort ", size, " values: ", error.what());
    }
  }

  const Device& device_;
  DeviceBuffer<uint64_t> keys_;
  DeviceBuffer<uint64_t> weights_;
  DeviceBuffer<Run> runs_;
  std::vector<ColumnTotal> totals_;
  DeviceBuffer<RankQuery> queries_;
  DeviceBuffer<RankedValue> values_;
  DeviceBuffer<KeyQuery> key_queries_;
  DeviceBuffer<uint64_t> below_;
};

}  // namespace

std::unique_ptr<LocalDistributions> SortColumns(const Device& device, const Dataset& dataset,
                                                Range columns) {
  return std::make_unique<SortedColumns>(device, dataset, columns);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
