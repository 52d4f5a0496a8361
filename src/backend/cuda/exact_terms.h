// Exact sums of what a kernel computes for each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include "src/backend/cuda/shared_sums.h"
#include "src/numeric/exact_sum.h"

namespace reproboost::RB_CUDA_NAMESPACE {

using SumTally = SharedTally<kSumWordCount, kWarpSize>;

template <typename TermOf>
__global__ void SumTermsKernel(size_t count, TermOf term_of, ExactSum::Words* words) {
  const SumTally tally;
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    SplitIntoWords(term_of(i), [&](int word, int32_t amount) {
      if (amount != 0) tally.Add(word, amount);
    });
  }
  tally.AddTo(words->data());
}

// Adds term_of(0), ..., term_of(count - 1) to the words, which are on the device.
template <typename TermOf>
void AddTerms(const Device& device, const char* name, size_t count, TermOf term_of,
              ExactSum::Words* words) {
  device.Launch(name, SumTermsKernel<TermOf>, device.ThreadEach(count, SumTally::kBytes), count,
                term_of, words);
}

inline ExactSum SumOfWords(const ExactSum::Words& words) {
  ExactSum sum;
  sum.Merge(words);
  return sum;
}

template <typename TermOf>
ExactSum SumTerms(const Device& device, const char* name, size_t count, TermOf term_of,
                  DeviceBuffer<ExactSum::Words>& words) {
  AddTerms(device, name, count, term_of, words.Zeros(1));
  return SumOfWords(words.Download(1).front());
}

template <typename Number>
struct ArrayTerms {
  const Number* values;

  __device__ double operator()(size_t i) const { return values[i]; }
};

}  // namespace reproboost::RB_CUDA_NAMESPACE
