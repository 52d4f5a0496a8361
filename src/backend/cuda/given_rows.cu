#include "src/backend/cuda/given_rows.h"

#include <vector>
#include "src/backend/cuda/copies.h"
#include "src/backend/cuda/elements.h"
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/resident_rows.h"
#include "src/backend/cuda/warp.h"
#include "src/data/canonical.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct Findings {
  uint32_t has_bad_value;
  uint32_t zero_weights;
  uint32_t heaviest;  // Its bits, which ascend with a float that is not negative.
};

// In place, if the array is `out`.
__global__ void ConvertKernel(ArrayView array, float* out, Findings* found) {
  for (size_t row = ThreadIndex(); row < array.size; row += ThreadCount()) {
    const float value = IsMasked(array, row) ? MissingValue() : ElementAs<float>(array, row) + 0.0F;
    out[row] = value;
    if (IsNan(value) || IsInfinite(value)) atomicMax(&found->has_bad_value, 1U);
  }
}

__global__ void ConvertIdsKernel(ArrayView array, uint64_t* out) {
  for (size_t row = ThreadIndex(); row < array.size; row += ThreadCount()) {
    out[row] = ElementAs<uint64_t>(array, row);
  }
}

__global__ void CountWeightsKernel(const float* weights, size_t rows, Findings* found) {
  uint32_t zeros = 0;
  uint32_t heaviest = 0;
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    if (weights[row] < 0) atomicMax(&found->has_bad_value, 1U);
    zeros += weights[row] == 0 ? 1 : 0;
    heaviest = Highest()(heaviest, BitCast<uint32_t>(weights[row]));
  }
  zeros = ReduceToFirstLane(zeros, Plus());
  heaviest = ReduceToFirstLane(heaviest, Highest());
  if (Lane() != 0) return;
  atomicAdd(&found->zero_weights, zeros);
  atomicMax(&found->heaviest, heaviest);
}

__global__ void WeightUnitsKernel(const float* weights, size_t rows, int exponent,
                                  uint32_t* units) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    units[row] = WeightUnits(weights[row], exponent);
  }
}

__global__ void RepeatedIdsKernel(RowView data, CopyCounter counter, Findings* found) {
  for (size_t row = ThreadIndex(); row < data.count; row += ThreadCount()) {
    const auto has_same_id = [&](RowIndex other) { return data.ids[other] == data.ids[row]; };
    if (data.Weight(row) > 0 && counter.Next(row, Mix(data.ids[row]), has_same_id) > 0) {
      atomicMax(&found->has_bad_value, 1U);
    }
  }
}

class GivenRows final : public DeviceRows {
 public:
  using IsOnDevice = std::function<bool(const ArrayView&)>;

  GivenRows(const RowInputs& inputs, size_t rows, int ordinal, const IsOnDevice& is_on_device,
            const LaunchGeometry& geometry)
      : device_(context_, ordinal, geometry) {
    const Device::Scope scope(device_);
    DeviceBuffer<Findings> found(device_);
    found.Zeros(1);
    const auto convert = [&](std::span<const ArrayView> arrays, DeviceBuffer<float>& all) {
      float* out = all.Resize(arrays.size() * rows);
      for (const ArrayView& array : arrays) {
        device_.Launch("convert labels", ConvertKernel, device_.ThreadEach(rows),
                       is_on_device(array) ? array : Uploaded(array, out), out, found.data());
        out += rows;
      }
    };
    convert(inputs.labels, buffers_.labels);
    convert(inputs.base_margins, buffers_.base_margins);
    if (inputs.weights) {
      convert({&*inputs.weights, 1}, buffers_.weights);
      device_.Launch("count weights", CountWeightsKernel, device_.ThreadEach(rows),
                     buffers_.weights.data(), rows, found.data());
    }
    DeviceBuffer<CopyCounter::Slot> slots(device_);
    if (inputs.ids) {
      uint64_t* ids = buffers_.ids.Resize(rows);
      device_.Launch("convert ids", ConvertIdsKernel, device_.ThreadEach(rows),
                     is_on_device(*inputs.ids) ? *inputs.ids : Uploaded(*inputs.ids, ids), ids);
      device_.Launch("look for repeated ids", RepeatedIdsKernel, device_.ThreadEach(rows),
                     buffers_.ViewOf(rows, inputs.fields()), CopyCounter::For(rows, slots),
                     found.data());
    }
    const Findings findings = found.Download(1).front();
    if (findings.has_bad_value == 0) summary_ = Summarize(findings, rows);
    view_ = buffers_.ViewOf(rows, inputs.fields());
  }

  int ordinal() const override { return device_.ordinal(); }
  RowView view() const override { return view_; }
  std::optional<WeightSummary> summary() const override { return summary_; }

  RowValues CopyToHost() const override {
    // Its own, as datasets in several threads may share these rows.
    const Device reader(context_, ordinal(), {});
    const Device::Scope scope(reader);
    const auto copy = [&](const auto& buffer) {
      return reader.Download(buffer.data(), buffer.size());
    };
    return {copy(buffers_.labels), copy(buffers_.base_margins), copy(buffers_.weights),
            copy(buffers_.weight_units), copy(buffers_.ids)};
  }

 private:
  template <typename Number>
  ArrayView Uploaded(const ArrayView& array, Number* place) const {
    std::vector<Number> values(array.size);
    array.CopyTo(0, std::span(values));
    device_.CopyIn<Number>(values, place);
    return ArrayView::Of(std::span(place, array.size));
  }

  WeightSummary Summarize(const Findings& findings, size_t rows) {
    const float* weights = buffers_.weights.data();
    if (weights == nullptr) return {rows, 1, {}};
    const auto heaviest = BitCast<float>(findings.heaviest);
    const int exponent = FrexpExponent(heaviest);
    device_.Launch("round weights", WeightUnitsKernel, device_.ThreadEach(rows), weights, rows,
                   exponent, buffers_.weight_units.Resize(rows));
    DeviceBuffer<ExactSum::Words> words(device_);
    return {rows - findings.zero_weights, WeightUnits(heaviest, exponent),
            SumTerms(device_, "sum weights", rows, ArrayTerms<float>{weights}, words)};
  }

  Context context_{1};
  Device device_;
  RowBuffers buffers_{device_};
  RowView view_;
  std::optional<WeightSummary> summary_;
};

}  // namespace

std::shared_ptr<const DeviceRows> ConvertRows(
    const RowInputs& inputs, size_t rows, int ordinal,
    const std::function<bool(const ArrayView&)>& is_on_device, const LaunchGeometry& geometry) {
  CheckShapes(inputs, rows);
  return std::make_shared<GivenRows>(inputs, rows, ordinal, is_on_device, geometry);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
