#include "tests/backend/atomic_histogram.h"

#include <algorithm>

#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

template <typename Sum>
__global__ void AtomicKernel(const uint32_t* bins, const Sum* values, size_t rows, Sum* sums) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    atomicAdd(&sums[bins[row]], values[row]);
  }
}

}  // namespace

template <typename Sum>
void AtomicHistogram(const Context& context, std::span<const uint32_t> bins,
                     std::span<const Sum> values, std::span<Sum> sums) {
  const Device device(context, 0, {});
  DeviceBuffer<uint32_t> device_bins(device);
  DeviceBuffer<Sum> device_values(device);
  DeviceBuffer<Sum> device_sums(device);
  device.Launch("sum with atomics", AtomicKernel<Sum>, device.ThreadEach(bins.size()),
                device_bins.Upload(bins), device_values.Upload(values), bins.size(),
                device_sums.Zeros(sums.size()));
  std::ranges::copy(device_sums.Download(sums.size()), sums.begin());
}

template void AtomicHistogram(const Context&, std::span<const uint32_t>, std::span<const float>,
                              std::span<float>);
template void AtomicHistogram(const Context&, std::span<const uint32_t>, std::span<const int32_t>,
                              std::span<int32_t>);

}  // namespace reproboost::RB_CUDA_NAMESPACE
