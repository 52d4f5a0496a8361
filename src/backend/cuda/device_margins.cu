#include "src/backend/cuda/device_margins.h"

#include "src/backend/cuda/exact_terms.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void TermKernel(Term term, Term::Rows rows, int64_t* words) {
  AddTerms(rows.count, words, [&](size_t row) { return term.Weighted(rows, row); });
}

}  // namespace

ExactSum SumTermsOnDevice(const Device& device, const Term& term, const Term::Rows& rows,
                          DeviceBuffer<int64_t>& words) {
  device.Launch(TermKernel, ShapeForTerms(device, rows.count), term, rows,
                words.Zeros(kSumWordCount));
  ExactSum total;
  MergeFromDevice(words.data(), total);
  return total;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
