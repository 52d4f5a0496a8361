// One query's score under a ranking metric. For host and device, by a team.
#pragma once

#include "src/objective/curve.h"
#include "src/objective/ranked_query.h"

namespace reproboost {

struct QueryScore {
  double weighted;
  double weight;  // 0 if the query has no score.
};

// The work on each query.
struct ScoreWork {
  QueryView table;
  QueryMetric metric;
  const float* margins;
  Link link;
  QueryScore* scores;

  template <typename Team>
  RB_HOST_DEVICE void operator()(const Team& team, size_t index, Scratch scratch) const {
    const RankedQuery query(table, index, margins, link, team, scratch);
    auto* agreement = scratch.Take<int64_t>(1);
    if (metric.measure == RankMeasure::kRoc) CountAgreement(query, team, agreement);
    team.Once([&] {
      const double weight = table.weights[index];
      switch (metric.measure) {
        case RankMeasure::kRoc:
          scores[index] = Roc(query, *agreement);
          break;
        case RankMeasure::kPrecisionRecall:
          scores[index] = PrecisionRecall(query);
          break;
        default:
          scores[index] = {weight * OfTop(query), weight};
      }
    });
  }

 private:
  RB_HOST_DEVICE double OfTop(const RankedQuery& query) const {
    const size_t top = query.Top(metric.depth);
    const bool is_ndcg = metric.measure == RankMeasure::kNdcg;
    double hits = 0;
    double earned = 0;
    for (size_t rank = 0; rank < top; ++rank) {
      const float label = query.labels[rank];
      hits += label;
      earned += is_ndcg ? table.discounts[rank] * GainOf(label, metric.has_exponential_gain)
                        : label * hits / static_cast<double>(rank + 1);
    }
    if (metric.measure == RankMeasure::kPrecision) return hits / static_cast<double>(top);
    const size_t relevant =
        PartitionPoint({0, top}, [&](size_t i) { return query.BestLabel(i) > 0; });
    if (relevant == 0) return metric.is_strict ? 0 : 1;
    return earned / (is_ndcg ? query.IdealGain(metric.depth, metric.has_exponential_gain)
                             : static_cast<double>(relevant));
  }

  // The pairs that scores and labels order alike, less those that they order in opposite ways.
  template <typename Team>
  RB_HOST_DEVICE static void CountAgreement(const RankedQuery& query, const Team& team,
                                            int64_t* total) {
    team.Once([&] { *total = 0; });
    int64_t own = 0;
    for (size_t upper = 0; upper < query.size; ++upper) {
      team.Stride({upper + 1, query.size}, [&](size_t lower) {
        const int sign = (query.labels[upper] > query.labels[lower] ? 1 : 0) -
                         (query.labels[upper] < query.labels[lower] ? 1 : 0);
        own += query.scores[upper] > query.scores[lower] ? sign : 0;
      });
    }
    team.Add(total, own);
    team.Wait();
  }

  // XGBoost takes two equal labels in the order of their rows. The mean over all orders is a half.
  // It weighs no query in these two.
  RB_HOST_DEVICE static QueryScore Roc(const RankedQuery& query, int64_t agreement) {
    if (query.size < 3) return {0, 0};
    const auto size = static_cast<double>(query.size);
    return {0.5 + ToDouble(agreement) / (size * (size - 1)), 1};
  }

  RB_HOST_DEVICE static QueryScore PrecisionRecall(const RankedQuery& query) {
    // Rows with one score stand in order of their keys, so these sums have one order.
    const auto add = [&](CurvePoint point, size_t rank) {
      return CurvePoint{point.positive + query.labels[rank],
                        point.negative + (1 - query.labels[rank])};
    };
    CurvePoint all;
    for (size_t rank = 0; rank < query.size; ++rank) all = add(all, rank);
    if (!HasBothSides(all)) return {0, 0};
    double area = 0;
    CurvePoint from;
    CurvePoint to;
    for (size_t rank = 0; rank < query.size; ++rank) {
      to = add(to, rank);
      if (rank + 1 < query.size && query.scores[rank + 1] == query.scores[rank]) continue;
      area += StripArea(Curve::kPrecisionRecall, from, to, all);
      from = to;
    }
    return {area, 1};
  }
};

}  // namespace reproboost
