#include "src/backend/cuda/cuda_backend.h"

#include <vector>

#include "src/backend/cuda/cuda_value_table.h"
#include "src/backend/cuda/cuda_workspace.h"
#include "src/backend/cuda/device.h"
#include "src/backend/cuda/device_features.h"
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/sorted_columns.h"
#include "src/backend/cuda/threads.h"
#include "src/data/row_hash.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void ProbeKernel(Probe probe, float* values, size_t count) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    values[i] = EvaluateProbe(probe, values[i]);
  }
}

__global__ void ExactSumKernel(const double* terms, size_t count, int64_t* words) {
  AddTerms(count, words, [=](size_t i) { return terms[i]; });
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Context& context, int ordinal, const LaunchGeometry& geometry)
      : device_(context, ordinal, geometry) {}

  std::string Implementation() const override { return device_.implementation(); }

  std::vector<float> Evaluate(Probe probe, std::span<const float> inputs) override {
    const Device::Scope scope(device_);
    DeviceBuffer<float> values;
    device_.Launch(ProbeKernel, device_.ThreadEach(inputs.size()), probe, values.Upload(inputs),
                   inputs.size());
    return Download(values.data(), inputs.size());
  }

  ExactSum Sum(const ArrayView& values) override {
    const Device::Scope scope(device_);
    const Range all{0, values.size};
    const size_t chunk_size = device_.geometry().upload_values;
    std::vector<double> staging;
    DeviceBuffer<double> terms;
    DeviceBuffer<int64_t> device_words;
    ExactSum total;
    for (size_t index = 0; index < all.ChunkCount(chunk_size); ++index) {
      device_.context().Poll();
      const Range chunk = all.Chunk(chunk_size, index);
      staging.resize(chunk.size());
      values.CopyTo(chunk.begin, std::span(staging));
      device_.Launch(ExactSumKernel, ShapeForTerms(device_, chunk.size()), terms.Upload(staging),
                     chunk.size(), device_words.Zeros(kSumWordCount));
      MergeFromDevice(device_words.data(), total);
    }
    return total;
  }

  // A value takes a key and a weight, and the sort a copy of both.
  GroupLimits Limits() const override { return {1, device_.PageBytes() / (4 * sizeof(uint64_t))}; }

  std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) override {
    const Device::Scope scope(device_);
    return SortColumns(device_, dataset, columns);
  }

  // Features on the host are cheaper to hash there than to copy.
  std::vector<SetHash> HashFeatures(const Dataset& dataset,
                                    std::span<const uint32_t> ranks) override {
    const Device::Scope scope(device_);
    return dataset.on_device() != nullptr
               ? HashDeviceFeatures(device_, dataset, ranks)
               : reproboost::HashFeatures(dataset, ranks, device_.context());
  }

  FeatureFingerprints FingerprintFeatures(const Dataset& dataset,
                                          std::span<const uint32_t> ranks) override {
    const Device::Scope scope(device_);
    return dataset.on_device() != nullptr
               ? FingerprintDeviceFeatures(device_, dataset, ranks)
               : reproboost::FingerprintFeatures(dataset, ranks, device_.context());
  }

  std::unique_ptr<ValueTable> LoadValues(const Dataset& dataset, size_t outputs) override {
    const Device::Scope scope(device_);
    return MakeValueTable(device_, dataset, outputs);
  }

  std::unique_ptr<Workspace> Bin(const Dataset& dataset, const Cuts& cuts,
                                 size_t outputs) override {
    const Device::Scope scope(device_);
    return MakeWorkspace(device_, dataset, cuts, outputs);
  }

 private:
  Device device_;
};

}  // namespace

std::unique_ptr<Backend> MakeBackend(const Context& context, int ordinal,
                                     const LaunchGeometry& geometry) {
  return std::make_unique<CudaBackend>(context, ordinal, geometry);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
