#pragma once

#include <cstddef>
#include <span>

#include "src/backend/cuda/device_margins.h"
#include "src/backend/cuda/device_mix.h"
#include "src/backend/cuda/gradients.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// The GradientMargins part of a Workspace or a ValueTable.
template <typename Interface>
class DeviceGradients : public DeviceMargins<Interface> {
 public:
  using DeviceMargins<Interface>::DeviceMargins;

  GradientJob JobFor(size_t output, size_t target) final {
    const Device::Scope scope(this->device());
    const RowView& data = this->data();
    return {data.count,   this->margins(output), data.labels + target * data.count,
            data.weights, gradients().g(output), gradients().h(output),
            data.bounds};
  }

  void ComputeGradients(const Loss& loss, size_t output, size_t target) final {
    const Device::Scope scope(this->device());
    gradients().Compute(loss, JobFor(output, target));
  }

  void AddMix(int exponent) final {
    const Device::Scope scope(this->device());
    mix_.AddTo(this->margins(0), exponent);
  }

  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) final {
    const Device::Scope scope(this->device());
    this->device().CopyIn(g, gradients().g(output));
    this->device().CopyIn(h, gradients().h(output));
  }

  ExponentVotes CountExponents(size_t output) final {
    const Device::Scope scope(this->device());
    return this->device().Download(gradients().CountExponents(output), 1).front();
  }

  RowGradients ReadGradients(size_t output) final {
    const Device::Scope scope(this->device());
    return {this->device().Download(gradients().g(output), this->rows()),
            this->device().Download(gradients().h(output), this->rows())};
  }

 protected:
  virtual Gradients& gradients() = 0;
  DeviceMix& mix() { return mix_; }

 private:
  DeviceMix mix_{this->device(), this->rows(), this->outputs()};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
