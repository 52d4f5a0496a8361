#include "src/backend/cuda/cuda_backend.h"

#include <algorithm>
#include <vector>

#include "src/backend/cuda/cuda_workspace.h"
#include "src/backend/cuda/device.h"
#include "src/backend/cuda/sorted_columns.h"
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void ProbeKernel(Probe probe, float* values, size_t count) {
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    values[i] = EvaluateProbe(probe, values[i]);
  }
}

__global__ void ExactSumKernel(const double* terms, size_t count, int64_t* words) {
  const SharedSums shared(kSumWordCount);
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    SplitIntoWords(terms[i], [&](int word, int32_t amount) { shared.Add(word, amount); });
  }
  shared.Finish();
  for (unsigned word = threadIdx.x; word < kSumWordCount; word += blockDim.x) {
    AtomicAdd(&words[word], shared[word]);
  }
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
      device_.Launch(ExactSumKernel,
                     device_.ThreadEach(chunk.size(), SharedSums::Bytes(kSumWordCount)),
                     terms.Upload(staging), chunk.size(), device_words.Zeros(kSumWordCount));
      ExactSum::Words words{};
      std::ranges::copy(Download(device_words.data(), words.size()), words.begin());
      total.Merge(words);
    }
    return total;
  }

  size_t ColumnsAtOnce() const override { return 1; }

  std::unique_ptr<Distributions> Sort(const Dataset& dataset, Range columns) override {
    const Device::Scope scope(device_);
    return SortColumns(device_, dataset, columns);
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
