// Finds out where a caller's arrays are, and hands each to the reader for that place.
#include <cuda_platform.h>

#include <cstring>
#include <optional>
#include <set>
#include <vector>

#include "src/backend/cuda/cuda_backend.h"
#include "src/backend/cuda/device_features.h"
#include "src/backend/cuda/elements.h"
#include "src/backend/cuda/given_rows.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct Location {
  std::optional<int> writer;  // A device on which work may still be filling it.
  bool is_on_device = false;
};

Location LocationOf(const void* memory) {
  cudaPointerAttributes attributes{};
  Check(cudaPointerGetAttributes(&attributes, memory), "locate the data");
  if (attributes.type == cudaMemoryTypeUnregistered) return {};
  return {attributes.device, attributes.type != cudaMemoryTypeHost};
}

// Where some arrays are.
class Whereabouts {
 public:
  Whereabouts() { RequireDevice(0); }

  Location Note(const ArrayView& array) {
    if (array.size == 0) return {};
    const Location location = LocationOf(array.data);
    if (array.mask != nullptr && LocationOf(array.mask).is_on_device != location.is_on_device) {
      Reject("an array and its mask must both be on a GPU, or both on the host");
    }
    if (location.writer) writers_.insert(*location.writer);
    if (!location.is_on_device) return location;
    CheckReadable(array);
    if (ordinal_ && ordinal_ != location.writer) {
      Reject("some arrays are on cuda:", *ordinal_,
             " and some on cuda:", location.writer.value_or(0), "; move them to one GPU");
    }
    ordinal_ = location.writer;
    return location;
  }

  // Of those that are on a GPU.
  int ordinal() const { return ordinal_.value_or(0); }

  // On every stream, so whichever one the producer has named.
  void WaitForProducers() const {
    const Context context(1);
    for (const int writer : writers_) {
      const Device device(context, writer, {});
      const Device::Scope scope(device);
      Check(cudaDeviceSynchronize(), "finish the work before ours");
    }
  }

 private:
  std::set<int> writers_;
  std::optional<int> ordinal_;
};

__global__ void PackBytesKernel(ArrayView array, size_t bytes, char* out) {
  for (size_t i = ThreadIndex(); i < array.size * bytes; i += ThreadCount()) {
    out[i] = static_cast<const char*>(array.data)[static_cast<ptrdiff_t>(i / bytes) * array.stride +
                                                  static_cast<ptrdiff_t>(i % bytes)];
  }
}

}  // namespace

void BorrowArrays(const DenseBatch& features, DatasetInputs& inputs,
                  const LaunchGeometry& geometry) {
  ShapeOf(features);
  Whereabouts all;
  size_t device_columns = 0;
  for (const ArrayView& column : features.columns) {
    const Location location = all.Note(column);
    if (column.size != 0 && !location.writer) {
      Reject("the data is said to be on a GPU, but is not");
    }
    device_columns += location.is_on_device ? 1 : 0;
  }
  if (device_columns != 0 && device_columns != features.columns.size()) {
    Reject("only ", device_columns, " of the ", features.columns.size(),
           " columns are on a GPU; put all of them there, or none");
  }
  std::vector<ArrayView> per_row = inputs.rows.labels;
  per_row.insert(per_row.end(), inputs.rows.base_margins.begin(), inputs.rows.base_margins.end());
  if (inputs.rows.weights) per_row.push_back(*inputs.rows.weights);
  if (inputs.rows.ids) per_row.push_back(*inputs.rows.ids);
  bool has_device_rows = false;
  for (const ArrayView& array : per_row) has_device_rows |= all.Note(array).is_on_device;
  all.WaitForProducers();

  inputs.features = device_columns == 0
                        ? std::make_shared<ResidentBatches>(std::vector<Batch>{features})
                        : FeaturesOnDevice({features, all.ordinal()}, geometry);
  if (!has_device_rows) return;
  inputs.rows.on_device = ConvertRows(
      inputs.rows, features.rows, all.ordinal(),
      [](const ArrayView& array) { return LocationOf(array.data).is_on_device; }, geometry);
}

void CopyArray(const ArrayView& array, void* out) {
  Whereabouts all;
  const bool is_on_device =
      all.Note({array.data, array.size, array.stride, array.type}).is_on_device;
  all.WaitForProducers();
  const size_t bytes = ElementBytes(array.type);
  const std::span packed(static_cast<char*>(out), array.size * bytes);
  if (!is_on_device) {
    for (size_t i = 0; i < array.size; ++i) {
      std::memcpy(&packed[i * bytes],
                  static_cast<const char*>(array.data) + static_cast<ptrdiff_t>(i) * array.stride,
                  bytes);
    }
    return;
  }
  const Context context(1);
  const Device device(context, all.ordinal(), {});
  const Device::Scope scope(device);
  const DeviceBuffer<char> copy(device, packed.size());
  device.Launch("pack an array", PackBytesKernel, device.ThreadEach(packed.size()), array, bytes,
                copy.data());
  device.DownloadTo<char>(copy.data(), packed);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
