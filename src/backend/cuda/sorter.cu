#include "src/backend/cuda/sorter.h"

#include <cub_sort_platform.h>
#include <limits>
#include <vector>

namespace reproboost::RB_CUDA_NAMESPACE {

// Given no scratch memory, each of CUB's calls only says how much it needs.
template <typename Call>
void Sorter::Run(const char* name, Call call) {
  size_t bytes = 0;
  Check(call(nullptr, bytes), name);
  if (bytes >= scratch_.size()) scratch_.Resize(bytes + 1);
  device_.Run(name, [&] { return call(scratch_.data(), bytes); });
}

// A long segment gets the whole device, and the short ones a block each, in one call.
void Sorter::Sort(const SortJob& job, std::span<const size_t> starts) {
  const size_t count = starts.size() - 1;
  const bool may_share = count > 1 && starts.back() <= std::numeric_limits<int>::max();
  std::vector<int> begins;
  std::vector<int> ends;
  for (size_t index = 0; index < count; ++index) {
    const Range segment{starts[index], starts[index + 1]};
    if (segment.size() == 0) continue;
    if (may_share && segment.size() <= device_.geometry().short_column) {
      begins.push_back(static_cast<int>(segment.begin));
      ends.push_back(static_cast<int>(segment.end));
    } else {
      SortOne(job, segment);
    }
  }
  if (begins.empty()) return;

  const int* first = begins_.Upload(begins);
  const int* last = ends_.Upload(ends);
  const auto segments = static_cast<int>(begins.size());
  Run("sort short columns", [&](void* scratch, size_t& bytes) {
    using Library = cub::DeviceSegmentedRadixSort;
    return job.values == nullptr
               ? Library::SortKeys(scratch, bytes, job.keys, job.sorted_keys, ends.back(), segments,
                                   first, last)
               : Library::SortPairs(scratch, bytes, job.keys, job.sorted_keys, job.values,
                                    job.sorted_values, ends.back(), segments, first, last);
  });
}

void Sorter::SortOne(const SortJob& job, Range segment) {
  const size_t at = segment.begin;
  const auto size = static_cast<uint32_t>(segment.size());  // No column has more than the rows.
  Run("sort a column", [&](void* scratch, size_t& bytes) {
    using Library = cub::DeviceRadixSort;
    return job.values == nullptr
               ? Library::SortKeys(scratch, bytes, job.keys + at, job.sorted_keys + at, size)
               : Library::SortPairs(scratch, bytes, job.keys + at, job.sorted_keys + at,
                                    job.values + at, job.sorted_values + at, size);
  });
}

void Sorter::RunningSums(uint64_t* values, size_t count) {
  Run("sum weights in order", [&](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, count);
  });
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
