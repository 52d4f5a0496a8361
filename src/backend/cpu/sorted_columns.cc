#include "src/backend/cpu/sorted_columns.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "src/backend/cpu/sort_kernel.h"
#include "src/runtime/host_buffer.h"
#include "src/runtime/parallel_sort.h"
#include "src/sketch/host_runs.h"

namespace reproboost::cpu {
namespace {

constexpr size_t kReadRows = 4096;
constexpr size_t kFewestSharedValues = size_t{1} << 15;
constexpr size_t kSharingCost = 3;  // The work of a shared sort, over that of one thread's.

struct SparseSpace {
  SparseTile tile;
  std::vector<uint32_t> counts;  // By column, and all zero between tiles.
  std::vector<size_t> places;
};

// Turns the values that are present into keys at the front, and returns how many there are.
size_t MakeKeys(std::span<uint32_t> values, const Context& context) {
  constexpr uint32_t kAbsent = ~uint32_t{0};
  std::atomic<size_t> counted = 0;
  context.ParallelForChunks({0, values.size()}, kReadRows, [&](Range some, size_t /*thread*/) {
    uint32_t own = 0;
    for (uint32_t& bits : values.subspan(some.begin, some.size())) {
      const auto value = BitCast<float>(bits);
      bits = IsNan(value) ? kAbsent : OrderedKey(value);
      own += IsNan(value) ? 0 : 1;
    }
    counted += own;
  });
  const size_t present = counted;
  for (size_t i = 0, size = 0; present < values.size() && i < values.size(); ++i) {
    const uint32_t key = values[i];
    values[size] = key;
    size += key == kAbsent ? 0 : 1;
  }
  return present;
}

class SortedColumns final : public HostRuns {
 public:
  SortedColumns(const Dataset& dataset, Range columns, SimdTarget target, const Context& context)
      : HostRuns(columns.size(), context), target_(target), starts_(columns.size() + 1) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const size_t entries = dataset.census().column_entries[columns.begin + i];
      starts_[i + 1] = starts_[i] + (dataset.is_sparse() ? entries : dataset.rows());
    }
    storage_ = dataset.storage().AllocateScratch<uint32_t>(starts_.back());
    if (!dataset.weights().empty()) {
      running_weights_ =
          dataset.storage().AllocateScratch<uint64_t>(starts_.back() + columns.size());
    }
    dataset.is_sparse() ? SortSparse(dataset, columns) : SortDense(dataset, columns);
  }

 private:
  // The storage takes the values as floats first, and then their keys in the same places.
  float* Values() { return reinterpret_cast<float*>(storage_.data()); }

  void SortDense(const Dataset& dataset, Range columns) {
    dataset.ForEachBatch([&](const BatchReader& reader) {
      context().ParallelForChunks(reader.rows(), kReadRows, [&](Range rows, size_t /*thread*/) {
        reader.ReadDense(rows, columns, Values() + rows.begin, dataset.rows());
      });
    });
    SortEach(dataset, [&](size_t /*column*/) { return dataset.weight_units(); });
  }

  void SortSparse(const Dataset& dataset, Range columns) {
    const std::span<const uint32_t> row_weights = dataset.weight_units();
    auto weights =
        dataset.storage().AllocateScratch<uint32_t>(row_weights.empty() ? 0 : starts_.back());
    std::vector<size_t> next(starts_.begin(), starts_.end() - 1);
    std::vector<SparseSpace> spaces(context().threads());
    dataset.ForEachBatch([&](const BatchReader& reader) {
      context().ParallelForChunks(reader.rows(), kPassRows, [&](Range rows, size_t thread) {
        auto& [tile, counts, places] = spaces[thread];
        reader.ReadSparse(rows, columns, tile);
        counts.resize(columns.size());
        places.resize(columns.size());
        for (const uint32_t column : tile.columns) ++counts[column - columns.begin];
        for (size_t row = 0; row < rows.size(); ++row) {
          for (size_t entry = tile.offsets[row]; entry < tile.offsets[row + 1]; ++entry) {
            const size_t column = tile.columns[entry] - columns.begin;
            // A tile claims room in a column once. Their order does not matter, as it is sorted.
            if (const size_t count = std::exchange(counts[column], 0)) {
              places[column] =
                  std::atomic_ref(next[column]).fetch_add(count, std::memory_order_relaxed);
              if (places[column] + count > starts_[column + 1]) RejectChangedFeatures();
            }
            const size_t place = places[column]++;
            Values()[place] = tile.values[entry];
            if (!row_weights.empty()) weights[place] = row_weights[rows.begin + row];
          }
        }
      });
    });
    if (!std::equal(next.begin(), next.end(), starts_.begin() + 1)) RejectChangedFeatures();
    SortEach(dataset, [&](size_t column) {
      return weights.span({row_weights.empty() ? 0 : starts_[column], weights.size()});
    });
  }

  // A column that would keep the other threads waiting is sorted by them all. That takes a copy of
  // it, which a table on disk may have no room for.
  template <typename WeightsOf>
  void SortEach(const Dataset& dataset, WeightsOf weights_of) {
    const auto is_shared = [&](size_t column) {
      const size_t size = starts_[column + 1] - starts_[column];
      const bool fits = !dataset.storage().is_on_disk() ||
                        size * sizeof(uint64_t) <= dataset.storage().page_bytes;
      return fits && size >= kFewestSharedValues &&
             size * context().threads() > kSharingCost * starts_.back();
    };
    context().ParallelFor(starts_.size() - 1, [&](size_t column, size_t /*thread*/) {
      if (!is_shared(column)) SortColumn(column, weights_of(column), Context(1));
    });
    for (size_t column = 0; column + 1 < starts_.size(); ++column) {
      if (is_shared(column)) SortColumn(column, weights_of(column), context());
    }
  }

  template <typename Key>
  void Sort(std::span<Key> keys, const Context& threads) const {
    ParallelSort(
        keys, std::identity(), [&](std::span<Key> some) { SortKeys(target_, some); }, threads);
  }

  // weights[i], if the table has weights, belongs to the column's value i.
  void SortColumn(size_t column, std::span<const uint32_t> weights, const Context& threads) {
    const std::span<uint32_t> keys = storage_.span({starts_[column], starts_[column + 1]});
    const auto value_at = [&](size_t i) {
      float value = 0;
      std::memcpy(&value, &keys[i], sizeof(value));
      return value;
    };
    size_t size = 0;
    if (running_weights_.size() == 0) {
      size = MakeKeys(keys, threads);
      Sort(keys.first(size), threads);
      SetRun(column, {keys.data(), nullptr, size});
      return;
    }

    // Key and weight are sorted as one word, where the running sums will go.
    uint64_t* running = &running_weights_[starts_[column] + column];
    uint64_t* pairs = running + 1;
    for (size_t i = 0; i < keys.size(); ++i) {
      const float value = value_at(i);
      pairs[size] = (uint64_t{OrderedKey(value)} << 32) | weights[i];
      size += IsNan(value) ? 0 : 1;
    }
    Sort(std::span(pairs, size), threads);
    running[0] = 0;
    for (size_t i = 0; i < size; ++i) {
      keys[i] = static_cast<uint32_t>(pairs[i] >> 32);
      running[i + 1] = running[i] + static_cast<uint32_t>(pairs[i]);
    }
    SetRun(column, {keys.data(), running, size});
  }

  SimdTarget target_;
  std::vector<size_t> starts_;  // Of each column in the storage.
  HostBuffer<uint32_t> storage_;
  HostBuffer<uint64_t> running_weights_;
};

}  // namespace

std::unique_ptr<LocalDistributions> SortColumns(const Dataset& dataset, Range columns,
                                                SimdTarget target, const Context& context) {
  return std::make_unique<SortedColumns>(dataset, columns, target, context);
}

}  // namespace reproboost::cpu
