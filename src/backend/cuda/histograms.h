#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/backend/cuda/binned_table.h"
#include "src/backend/cuda/device.h"
#include "src/backend/cuda/row_order.h"
#include "src/backend/histogram_pool.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Neighbouring columns that one block sums in its shared memory.
struct ColumnGroup {
  uint32_t first_column;
  uint32_t columns;
  uint32_t shared_slots;  // 0 if they do not fit; the block then adds to the histogram directly.
};

// A tree's histograms on the device. One launch builds those of all the nodes given.
class Histograms {
 public:
  Histograms(const Device& device, const BinnedTable& table, Workers& workers);

  void StartTree(const Grid& grid);
  // Afterwards each query's histogram holds its node's sums over all workers.
  void Build(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
             const RowOrder& order, const Limb* limbs);

  LimbSum* At(HistogramId histogram) const { return pool_.At(histogram); }
  std::vector<LimbSum> Read(HistogramId histogram) const {
    return Download(At(histogram), length());
  }

 private:
  size_t length() const { return pool_.length(); }
  size_t TileRows(std::span<const HistogramTask> tasks) const;
  void AddRows(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
               const RowOrder& order, const Limb* limbs);
  void Subtract(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries);

  const Device& device_;
  const BinnedTable& table_;
  Workers& workers_;
  int limbs_ = 1;
  size_t shared_bytes_ = 0;
  DeviceBuffer<ColumnGroup> groups_;
  HistogramPool<DeviceBuffer<LimbSum>> pool_;
  DeviceBuffer<Tile> tiles_;
  DeviceBuffer<LimbSum*> histograms_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
