#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>
#include "src/backend/cuda/curves.h"
#include "src/backend/cuda/resident_rows.h"

namespace reproboost::RB_CUDA_NAMESPACE {

ExactSum SumTermsOnDevice(const Device& device, const Term& term, const Term::Rows& rows,
                          DeviceBuffer<ExactSum::Words>& words);
// Each becomes that of `source`, on the device, or `constant` if that is null.
void WriteMargins(const Device& device, const float* source, float constant,
                  std::span<float> margins);

// The Margins part of a Workspace or a ValueTable. Each call on those selects the device anew, as
// the caller may use others, or other threads, in between.
template <typename Interface>
class DeviceMargins : public Interface {
 public:
  DeviceMargins(const Device& device, const RowData& data, ResidentRows rows, size_t outputs)
      : device_(device),
        data_(std::move(rows)),
        is_alone_(data.workers().is_alone()),
        outputs_(outputs),
        margins_(device, outputs * data.rows()) {}

  size_t rows() const final { return data_->count; }

  void SetMargins(size_t output, std::span<const float> values) final {
    const Device::Scope scope(device_);
    device_.CopyIn(values, margins(output));
  }

  void FillMargins(size_t output, float margin) final {
    const Device::Scope scope(device_);
    WriteMargins(device_, nullptr, margin, {margins(output), rows()});
  }

  void UseBaseMargins(size_t output) final {
    const Device::Scope scope(device_);
    WriteMargins(device_, data_->base_margins + output * rows(), 0, {margins(output), rows()});
  }

  std::vector<float> ReadMargins(size_t output) final {
    const Device::Scope scope(device_);
    return device_.Download(margins(output), rows());
  }

  const float* MarginsInPlace() final { return margins(0); }

  ExactSum SumTerms(const Term& term) final {
    const Device::Scope scope(device_);
    return SumTermsOnDevice(
        device_, term, {rows(), outputs_, margins(0), data_->labels, data_->weights, data_->bounds},
        words_);
  }

  // Workers merge their scores on the host.
  std::vector<CurveArea> MeasureCurves(Curve curve, Link link, size_t classes) final {
    if (!is_alone_) return {};
    const Device::Scope scope(device_);
    return curves_.Measure({curve, link, outputs_, margins(0), {*data_, 0, classes}});
  }

 protected:
  const Device& device() const { return device_; }
  const RowView& data() const { return *data_; }
  size_t outputs() const { return outputs_; }
  float* margins(size_t output) const { return margins_.data() + output * rows(); }

 private:
  const Device& device_;
  ResidentRows data_;
  bool is_alone_;
  size_t outputs_;
  DeviceBuffer<float> margins_;
  DeviceBuffer<ExactSum::Words> words_{device_};
  Curves curves_{device_};
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
