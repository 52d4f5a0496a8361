#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "src/backend/cuda/device.h"

namespace reproboost::RB_CUDA_NAMESPACE {

ExactSum SumTermsOnDevice(const Device& device, const Term& term, const Term::Rows& rows,
                          DeviceBuffer<int64_t>& words);

// The Margins part of a Workspace or a ValueTable. Each call on those selects the device anew, as
// the caller may use others, or other threads, in between.
template <typename Interface>
class DeviceMargins : public Interface {
 public:
  DeviceMargins(const Device& device, const RowData& data, size_t outputs)
      : device_(device), rows_(data.rows()), outputs_(outputs), margins_(outputs * rows_) {
    labels_.Upload(data.labels());
    weights_.Upload(data.weights());
  }

  size_t rows() const final { return rows_; }

  void SetMargins(size_t output, std::span<const float> values) final {
    const Device::Scope scope(device_);
    DeviceBuffer<float>::CopyToDevice(values, margins(output));
  }

  std::vector<float> ReadMargins(size_t output) final {
    const Device::Scope scope(device_);
    return Download(margins(output), rows_);
  }

  ExactSum SumTerms(const Term& term) final {
    const Device::Scope scope(device_);
    return SumTermsOnDevice(device_, term, {rows_, outputs_, margins(0), labels(0), weights()},
                            words_);
  }

 protected:
  const Device& device() const { return device_; }
  float* margins(size_t output) const { return margins_.data() + output * rows_; }
  const float* labels(size_t target) const { return labels_.data() + target * rows_; }
  const float* weights() const { return weights_.data(); }

 private:
  const Device& device_;
  size_t rows_;
  size_t outputs_;
  DeviceBuffer<float> margins_;
  DeviceBuffer<float> labels_;
  DeviceBuffer<float> weights_;
  DeviceBuffer<int64_t> words_;
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
