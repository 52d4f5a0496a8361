#pragma once

#include <cstdint>
#include <span>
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
    return Answer<RankedValue>(
        queries, [&](RankQuery query) { return runs_[query.column].Select(query.rank); });
  }

  std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) final {
    return Answer<uint64_t>(
        queries, [&](KeyQuery query) { return runs_[query.column].WeightBelowKey(query.key); });
  }

 protected:
  HostRuns(size_t columns, const Context& context) : context_(context), runs_(columns) {}

  const Context& context() const { return context_; }
  void SetRun(size_t column, SortedRun<uint32_t> run) { runs_[column] = run; }

 private:
  template <typename Result, typename Query, typename Ask>
  std::vector<Result> Answer(std::span<const Query> queries, Ask ask) const {
    std::vector<Result> results(queries.size());
    context_.ParallelForChunks({0, queries.size()}, 1024, [&](Range chunk, size_t /*worker*/) {
      for (size_t i = chunk.begin; i < chunk.end; ++i) results[i] = ask(queries[i]);
    });
    return results;
  }

  const Context& context_;
  std::vector<SortedRun<uint32_t>> runs_;
};

}  // namespace reproboost
