#pragma once

#include <span>

#include "src/backend/cuda/device_place.h"
#include "src/backend/tree_mix.h"

namespace reproboost::RB_CUDA_NAMESPACE {

template <typename View>
struct MixRows {
  View view;
  size_t first_row;
  const FlatNode* nodes;
  const float* codes;
  const LeafUnits* units;
  size_t width;
  LeafUnits* sums;
  size_t rows;

  __device__ void operator()(size_t i) const {
    const size_t row = first_row + i;
    AddLeafUnits(sums + row, rows, units + (LeafOf(nodes, codes, view, row) - nodes) * width,
                 width);
  }
};

// Each row's units of mixed trees.
class DeviceMix {
 public:
  DeviceMix(const Device& device, size_t rows, size_t outputs)
      : place_(device), rows_(rows), size_(rows * outputs) {}

  void Restart() { sums_.Zeros(size_); }

  template <typename View>
  void Add(std::span<const MixedTree> trees, Range page, View view) {
    for (const auto& [tree, units] : trees) {
      place_.ForEach("mix a tree in", page.size(),
                     MixRows<View>{view, page.begin, nodes_.Upload(tree.nodes),
                                   codes_.Upload(tree.codes), units_.Upload(units), tree.width,
                                   sums_.data() + tree.output * rows_, rows_});
    }
  }

  void AddTo(float* margins, int exponent) {
    place_.ForEach("add mixed trees", size_, AddMixedUnits{sums_.data(), exponent, margins});
  }

 private:
  DevicePlace place_;
  size_t rows_;
  size_t size_;
  DeviceBuffer<LeafUnits> sums_{place_};
  DeviceBuffer<FlatNode> nodes_{place_};
  DeviceBuffer<float> codes_{place_};
  DeviceBuffer<LeafUnits> units_{place_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
