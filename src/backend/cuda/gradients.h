#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Each row's label, weight, margins and gradients, and the gradients of one tree on its grid.
class Gradients {
 public:
  Gradients(const Device& device, const Dataset& dataset, size_t outputs);

  float* margins(size_t output) const { return margins_.data() + output * rows_; }
  float* g(size_t output) const { return g_.data() + output * rows_; }
  float* h(size_t output) const { return h_.data() + output * rows_; }
  // Limb 0 of all rows, then limb 1, and so on.
  const Limb* limbs() const { return limbs_.data(); }

  void Compute(const Loss& loss);
  ExponentVotes CountExponents(size_t output);
  // Returns the sum over all rows.
  GradientSum Round(size_t output, const Grid& grid);

 private:
  const Device& device_;
  size_t rows_;
  DeviceBuffer<float> labels_;
  DeviceBuffer<float> weights_;
  DeviceBuffer<float> margins_;
  DeviceBuffer<float> g_;
  DeviceBuffer<float> h_;
  DeviceBuffer<Limb> limbs_;
  DeviceBuffer<LimbSum> sums_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
