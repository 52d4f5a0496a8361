#include "src/backend/cuda/device_margins.h"

#include "src/backend/cuda/exact_terms.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

struct MetricTerms {
  Term term;
  Term::Rows rows;

  __device__ double operator()(size_t row) const { return term.Weighted(rows, row); }
};

__global__ void WriteMarginsKernel(const float* source, float constant, float* margins,
                                   size_t rows) {
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    margins[row] = source == nullptr ? constant : source[row];
  }
}

}  // namespace

ExactSum SumTermsOnDevice(const Device& device, const Term& term, const Term::Rows& rows,
                          DeviceBuffer<ExactSum::Words>& words) {
  return SumTerms(device, "sum a metric", rows.count, MetricTerms{term, rows}, words);
}

void WriteMargins(const Device& device, const float* source, float constant,
                  std::span<float> margins) {
  device.Launch("start margins", WriteMarginsKernel, device.ThreadEach(margins.size()), source,
                constant, margins.data(), margins.size());
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
