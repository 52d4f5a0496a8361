#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "src/runtime/context.h"
#include "src/sketch/distributions.h"
#include "src/sketch/sorted_run.h"

namespace reproboost {

// Answers from sorted runs on the host, which a subclass makes and keeps.
class HostRuns : public LocalDistributions {
 public:
  std::vector<ColumnTotal> Totals() final {
    std::vector<ColumnTotal> totals;
    for (const SortedRun<uint32_t>& run : runs_) totals.push_back(run.Total());
    return totals;
  }

  std::vector<RankedValue> Select(std::span<const RankQuery> queries) final {
    std::vector<RankedValue> values(queries.size());
    context_.ParallelForChunks({0, queries.size()}, kChunk, [&](Range chunk, size_t /*thread*/) {
      for (size_t i = chunk.begin; i < chunk.end; ++i) {
        values[i] = runs_[queries[i].column].Select(queries[i].rank);
      }
    });
    return values;
  }

  std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) final {
    std::vector<uint64_t> weights(queries.size());
    context_.ParallelForChunks({0, queries.size()}, kChunk, [&](Range chunk, size_t /*thread*/) {
      SearchTogether(queries.subspan(chunk.begin, chunk.size()), &weights[chunk.begin]);
    });
    return weights;
  }

 protected:
  HostRuns(size_t columns, const Context& context) : context_(context), runs_(columns) {}

  const Context& context() const { return context_; }
  void SetRun(size_t column, SortedRun<uint32_t> run) { runs_[column] = run; }

 private:
  static constexpr size_t kChunk = 256;

  // A step of each search in turn, so that their cache misses overlap.
  void SearchTogether(std::span<const KeyQuery> queries, uint64_t* weights) const {
    std::array<Range, kChunk> entries;
    for (size_t i = 0; i < queries.size(); ++i) entries[i] = {0, runs_[queries[i].column].size};
    for (bool is_open = true; std::exchange(is_open, false);) {
      for (size_t i = 0; i < queries.size(); ++i) {
        const auto [begin, end] = entries[i];
        if (begin == end) continue;
        const size_t middle = begin + (end - begin) / 2;
        const size_t is_below =
            runs_[queries[i].column].keys[middle] < queries[i].key ? ~size_t{0} : 0;
        entries[i] = {begin + ((middle + 1 - begin) & is_below),
                      middle + ((end - middle) & is_below)};
        is_open = true;
      }
    }
    for (size_t i = 0; i < queries.size(); ++i) {
      weights[i] = runs_[queries[i].column].WeightBelow(entries[i].begin);
    }
  }

  const Context& context_;
  std::vector<SortedRun<uint32_t>> runs_;
};

}  // namespace reproboost
