#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Each row's gradients, and those of one tree on its grid.
class Gradients {
 public:
  Gradients(const Device& device, size_t rows, size_t outputs);

  float* g(size_t output) const { return g_.data() + output * rows_; }
  float* h(size_t output) const { return h_.data() + output * rows_; }
  // Limb 0 of all rows, then limb 1, and so on.
  const Limb* limbs() const { return limbs_.data(); }

  void SetRowKeys(std::span<const uint64_t> keys) { keys_.Upload(keys); }
  void Compute(const Loss& loss, const GradientJob& job);
  ExponentVotes CountExponents(size_t output);
  // Returns the sum over all rows.
  GradientSum Round(size_t output, const Grid& grid, RowSample sample);

 private:
  const Device& device_;
  size_t rows_;
  DeviceBuffer<uint64_t> keys_;
  DeviceBuffer<float> g_;
  DeviceBuffer<float> h_;
  DeviceBuffer<Limb> limbs_;
  DeviceBuffer<LimbSum> sums_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
