#pragma once

#include <algorithm>

#include "src/backend/row_passes.h"
#include "src/objective/query_pairs.h"
#include "src/objective/query_score.h"
#include "src/objective/query_table.h"

namespace reproboost {

template <typename Place>
class QueryRankerOn final : public QueryRanker {
 public:
  QueryRankerOn(Place place, QueryTable table)
      : place_(std::move(place)),
        starts_(table.starts),
        longest_(table.longest),
        mean_weight_(table.mean_weight) {
    const typename Place::Scope scope(place_);
    std::vector<double> discounts(longest_);
    for (size_t rank = 0; rank < longest_; ++rank) discounts[rank] = DiscountOf(rank);
    const auto move = []<typename T>(std::vector<T>& values, Array<T>& array) {
      return array.Upload(std::exchange(values, {}));
    };
    view_ = {move(table.starts, own_starts_),   move(table.weights, weights_),
             move(table.rows, rows_),           move(table.labels, labels_),
             move(table.keys, keys_),           move(table.by_label, by_label_),
             move(table.positions, positions_), move(discounts, discounts_)};
  }

  ByPosition<ExactSum> Gradients(const PairRule& rule, const GradientJob& rows, uint64_t stream,
                                 const ByPosition<float>& bias) override {
    const typename Place::Scope scope(place_);
    if (places() < rows.rows) place_.ForEach("clear gradients", rows.rows, ClearGradients{rows});
    PairJob job{view_, rule, rows, stream, mean_weight_, bias[0].size(), {}, {}};
    if (!rule.is_unbiased) {
      RunPairs<false>(job);
      return {};
    }
    double* costs = costs_.EnsureSize(2 * places());
    job.bias = {bias_[0].Upload(bias[0]), bias_[1].Upload(bias[1])};
    job.costs = {costs, costs + places()};
    RunPairs<true>(job);
    return CostsByPosition(job.positions);
  }

  QueryScores Score(const QueryMetric& metric, Link link, const float* margins) override {
    const typename Place::Scope scope(place_);
    Run("score queries", ScoreWork{view_, metric, margins, link, scores_.EnsureSize(queries())});
    QueryScores total;
    for (const QueryScore& score : scores_.Download(queries())) {
      total.weighted.Add(score.weighted);
      total.weight.Add(score.weight);
      total.unscored += score.weight == 0 ? 1 : 0;
    }
    return total;
  }

 private:
  template <typename T>
  using Array = typename Place::template Array<T>;

  size_t queries() const { return starts_.size() - 1; }
  size_t places() const { return starts_.back(); }

  template <typename Work>
  void Run(const char* name, const Work& work) {
    place_.ForEachInTeam(name, queries(), places() / std::max<size_t>(queries(), 1),
                         (longest_ + 1) * RankedQuery::kScratchPerRow, work);
  }

  template <bool kIsUnbiased>
  void RunPairs(const PairJob& job) {
    using enum RankMeasure;
    constexpr const char* kName = "sum pairs";
    if (job.rule.measure == kNdcg) return Run(kName, PairWork<kNdcg, kIsUnbiased>{job});
    if (job.rule.measure == kMap) return Run(kName, PairWork<kMap, kIsUnbiased>{job});
    Run(kName, PairWork<kPairs, kIsUnbiased>{job});
  }

  ByPosition<ExactSum> CostsByPosition(size_t positions) {
    const std::vector<double> costs = costs_.Download(2 * places());
    ByPosition<ExactSum> totals;
    for (size_t side = 0; side < totals.size(); ++side) {
      totals[side].resize(positions);
      for (size_t query = 0; query < queries(); ++query) {
        const size_t count = std::min<size_t>(positions, starts_[query + 1] - starts_[query]);
        for (size_t i = 0; i < count; ++i)
          totals[side][i].Add(costs[side * places() + starts_[query] + i]);
      }
    }
    return totals;
  }

  Place place_;
  std::vector<RowIndex> starts_;
  size_t longest_;
  double mean_weight_;
  Array<RowIndex> own_starts_{place_};
  Array<float> weights_{place_};
  Array<RowIndex> rows_{place_};
  Array<float> labels_{place_};
  Array<uint64_t> keys_{place_};
  Array<uint32_t> by_label_{place_};
  Array<uint32_t> positions_{place_};
  Array<double> discounts_{place_};
  QueryView view_{};
  std::array<Array<float>, 2> bias_{Array<float>(place_), Array<float>(place_)};
  Array<double> costs_{place_};
  Array<QueryScore> scores_{place_};
};

}  // namespace reproboost
