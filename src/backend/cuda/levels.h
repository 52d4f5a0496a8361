#pragma once

#include <span>
#include <vector>
#include "src/backend/cuda/device_place.h"
#include "src/backend/cuda/tree_kernels.h"
#include "src/backend/histogram_pool.h"
#include "src/backend/vector_splits_on.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// The levels that the grower asks for, at a few waits each. Workers need them, as they add their
// histograms up on the host, and so does a tree whose histograms would pass their budget.
class Levels {
 public:
  Levels(TreeKernels& kernels, Workers& workers);

  // With a grid for each output, from that one on.
  std::vector<GradientSum> StartTree(size_t first_output, std::span<const Grid> grids,
                                     RowSample sample);
  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params);
  LevelResult SplitLevel(const Level& level, const SplitParams& params);
  std::vector<LimbSum> ReadHistogram(HistogramId histogram) const;

 private:
  std::vector<RowIndex> Partition(std::span<const ParentNode> parents);
  // The queries are of nodes at these depths.
  void Sum(std::span<const HistogramTask> tasks, std::span<const SplitQuery> queries,
           std::span<const size_t> depths);
  std::vector<NodeSplit> Search(std::span<const HistogramTask> tasks,
                                std::span<const SplitQuery> queries, const SplitParams& params);

  TreeKernels& kernels_;
  const Device& device_;
  Workers& workers_;
  std::vector<Grid> grids_;
  int planes_ = 1;  // The limbs of all outputs.
  HistogramPool<DeviceBuffer<LimbSum>> pool_;
  DeviceBuffer<Grid> grid_{device_};
  DeviceBuffer<PartitionTask> partitions_{device_};
  DeviceBuffer<SumTask> sums_{device_};
  DeviceBuffer<SearchTask> searches_{device_};
  DeviceBuffer<BitWord> allowed_{device_};
  DeviceBuffer<BitWord> right_codes_{device_};
  DeviceBuffer<Split> best_{device_};
  VectorSplitsOn<DevicePlace> vector_splits_{DevicePlace(device_), kernels_.table.layout()};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
