#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "src/backend/cuda/threads.h"
#include "src/numeric/exact_sum.h"

namespace reproboost::RB_CUDA_NAMESPACE {

// The whole grid adds term_of(0), ..., term_of(count - 1) to the words of an ExactSum.
template <typename TermOf>
__device__ void AddTerms(size_t count, int64_t* words, TermOf term_of) {
  const SharedSums shared(kSumWordCount);
  for (size_t i = ThreadIndex(); i < count; i += ThreadCount()) {
    SplitIntoWords(term_of(i), [&](int word, int32_t amount) {
      if (amount != 0) shared.Add(word, amount);
    });
  }
  shared.Finish();
  for (unsigned word = threadIdx.x; word < kSumWordCount; word += blockDim.x) {
    AtomicAdd(&words[word], shared[word]);
  }
}

inline LaunchShape ShapeForTerms(const Device& device, size_t count) {
  return device.ThreadEach(count, SharedSums::Bytes(kSumWordCount));
}

inline void MergeFromDevice(const int64_t* device_words, ExactSum& total) {
  ExactSum::Words words{};
  std::ranges::copy(Download(device_words, words.size()), words.begin());
  total.Merge(words);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
