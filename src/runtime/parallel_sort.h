// Grouping and sorting by all threads together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "src/runtime/context.h"
#include "src/runtime/host_buffer.h"

namespace reproboost {

// Calls put(item, place) on each of `count` items, with places that keep each bucket's together and
// in their order. Returns where each bucket starts, and where the last ends.
template <typename BucketOf, typename Put>
std::vector<size_t> SpreadOverBuckets(size_t count, size_t buckets, BucketOf bucket_of, Put put,
                                      const Context& context) {
  const Range all{0, count};
  const size_t chunk_size = std::max<size_t>(CeilDiv(count, context.threads()), 4096);
  std::vector<std::vector<size_t>> next(all.ChunkCount(chunk_size));
  context.ParallelFor(next.size(), [&](size_t chunk, size_t /*thread*/) {
    const Range items = all.Chunk(chunk_size, chunk);
    next[chunk].resize(buckets);
    for (size_t item = items.begin; item < items.end; ++item) ++next[chunk][bucket_of(item)];
  });
  std::vector<size_t> starts = {0};
  for (size_t bucket = 0, place = 0; bucket < buckets; ++bucket) {
    for (std::vector<size_t>& own : next) place += std::exchange(own[bucket], place);
    starts.push_back(place);
  }
  context.ParallelFor(next.size(), [&](size_t chunk, size_t /*thread*/) {
    const Range items = all.Chunk(chunk_size, chunk);
    for (size_t item = items.begin; item < items.end; ++item) {
      put(item, next[chunk][bucket_of(item)]++);
    }
  });
  return starts;
}

// By ascending key. Each thread calls `sort` on the items between two keys of a sample.
template <typename T, typename KeyOf, typename Sort>
void ParallelSort(std::span<T> items, KeyOf key_of, Sort sort, const Context& context) {
  constexpr size_t kFewestItems = 4096;
  constexpr size_t kSamplesPerBucket = 8;
  const size_t buckets = std::min(items.size() / kFewestItems, 4 * context.threads());
  if (buckets < 2 || context.threads() == 1) return sort(items);

  std::vector<std::decay_t<decltype(key_of(items.front()))>> sample(buckets * kSamplesPerBucket);
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = key_of(items[i * items.size() / sample.size()]);
  }
  std::ranges::sort(sample);
  const auto bucket_of = [&](size_t item) {
    return PartitionPoint({0, buckets - 1}, [&, key = key_of(items[item])](size_t bucket) {
      return sample[(bucket + 1) * kSamplesPerBucket] <= key;
    });
  };
  HostBuffer<T> spread(items.size());
  const std::vector<size_t> starts = SpreadOverBuckets(
      items.size(), buckets, bucket_of,
      [&](size_t item, size_t place) { spread[place] = items[item]; }, context);
  context.ParallelFor(buckets, [&](size_t bucket, size_t /*thread*/) {
    const std::span<T> own = spread.span({starts[bucket], starts[bucket + 1]});
    sort(own);
    std::ranges::copy(own, items.subspan(starts[bucket]).begin());
  });
}

}  // namespace reproboost
