#pragma once

#include <cstddef>
#include <span>
#include "src/backend/cuda/device_buffer.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// Each row's gradients, and those of one tree on its grid. Results stay on the device.
class Gradients {
 public:
  Gradients(const Device& device, size_t rows, size_t outputs);

  float* g(size_t output) const { return g_.data() + output * rows_; }
  float* h(size_t output) const { return h_.data() + output * rows_; }
  // Limb 0 of all rows, then limb 1, and so on.
  const Limb* limbs() const { return limbs_.data(); }
  DeviceBuffer<uint64_t>& row_keys() { return keys_; }

  void Compute(const Loss& loss, const GradientJob& job);
  const ExponentVotes* CountExponents(size_t output);
  // Returns each limb's sum over all rows, and puts the rows in their own order. The grid has that
  // many limbs, or else none, and then nothing is done.
  // With several outputs, each has its own grid, and their limbs and sums follow one another.
  const LimbSum* Round(Range outputs, const Grid* grids, int limbs, RowSample sample,
                       RowIndex* order);

 private:
  const Device& device_;
  size_t rows_;
  DeviceBuffer<float> g_;
  DeviceBuffer<float> h_;
  DeviceBuffer<uint64_t> keys_{device_};
  DeviceBuffer<Limb> limbs_{device_};
  DeviceBuffer<ExponentVotes> votes_{device_};
  DeviceBuffer<LimbSum> sums_{device_};
  DeviceBuffer<float> alphas_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
