// LambdaRank. The change that a pair would make is found by swapping it and measuring again.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"

namespace reproboost::reference {
namespace {

using Rows = std::vector<size_t>;

// From the highest value down, and then by key.
Rows Ranked(Rows rows, std::span<const float> values, std::span<const uint64_t> keys) {
  std::ranges::sort(rows, {}, [&](size_t row) { return std::pair(-values[row], keys[row]); });
  return rows;
}

// What each of the first ranks earns: its discounted gain, or its precision if it is relevant.
std::vector<double> Earnings(const Table& table, const Rows& ranked, const QueryMetric& metric) {
  std::vector<double> terms;
  double hits = 0;
  for (size_t rank = 0; rank < std::min<size_t>(ranked.size(), metric.depth); ++rank) {
    const float label = table.labels[ranked[rank]];
    const double gain =
        metric.has_exponential_gain ? std::ldexp(1, static_cast<int>(label)) - 1 : label;
    const auto place = static_cast<double>(rank + 1);
    hits += label;
    terms.push_back(metric.measure == RankMeasure::kNdcg
                        ? gain * (std::numbers::ln2 / WideLog(place + 1))
                        : label * hits / place);
  }
  return terms;
}

// By row.
struct Units {
  std::map<size_t, LimbSum> sums;
  std::array<std::map<size_t, int64_t>, 2> costs;
  int64_t pull = 0;
};

class Query {
 public:
  Query(const Table& table, const PairRule& rule, const Rows& rows, std::span<const float> scores,
        std::span<const uint64_t> keys, const Bias& bias)
      : table_(table),
        rule_(rule),
        rows_(rows),
        scores_(scores),
        keys_(keys),
        bias_(bias),
        ranked_(Ranked(rows, scores, keys)),
        best_(Ranked(rows, table.labels, keys)) {}

  // Of the grid on which the terms are summed.
  int Exponent() const {
    double largest = rule_.is_unbiased ? 1700 : 100;
    for (const std::vector<float>& side : bias_) {
      float least = 1;
      for (size_t i = 0; i < std::min(side.size(), rows_.size()); ++i)
        least = side[i] < 1e-16F ? least : std::min(least, side[i]);
      largest /= least;
    }
    const size_t pairs =
        rows_.size() * (rule_.samples ? rule_.pairs : std::min<size_t>(rule_.pairs, rows_.size()));
    return std::ilogb(largest * static_cast<double>(std::max<size_t>(pairs, 2048))) - 61;
  }

  Units SumPairs(uint64_t stream) const {
    Units units;
    for (size_t rank = 0; rank < ranked_.size(); ++rank) {
      const size_t row = ranked_[rank];
      Rows others = best_;
      std::erase_if(others,
                    [&](size_t other) { return table_.labels[other] == table_.labels[row]; });
      for (size_t draw = 0; rule_.samples && draw < rule_.pairs && !others.empty(); ++draw) {
        AddPair(row, others[(M(M(stream ^ keys_[row]) ^ draw) >> 32) * others.size() >> 32], units);
      }
      for (const size_t other : others) {
        if (!rule_.samples && rank < rule_.pairs && PlaceIn(ranked_, other) > rank)
          AddPair(row, other, units);
      }
    }
    return units;
  }

 private:
  static size_t PlaceIn(const Rows& rows, size_t row) {
    return std::ranges::find(rows, row) - rows.begin();
  }

  double Change(size_t first, size_t second) const {
    if (rule_.measure == RankMeasure::kPairs) return 1;
    const QueryMetric whole{rule_.measure, kEveryRank, rule_.has_exponential_gain};
    Rows swapped = ranked_;
    std::swap(swapped[PlaceIn(ranked_, first)], swapped[PlaceIn(ranked_, second)]);
    std::vector<double> terms = Earnings(table_, swapped, whole);
    for (const double term : Earnings(table_, ranked_, whole)) terms.push_back(-term);

    QueryMetric ideal = whole;
    if (rule_.measure == RankMeasure::kNdcg && !rule_.samples) ideal.depth = rule_.pairs;
    return std::abs(Sum(terms)) / Sum(Earnings(table_, best_, ideal));
  }

  void AddPair(size_t first, size_t second, Units& units) const {
    const std::array pair = table_.labels[first] > table_.labels[second]
                                ? std::array{first, second}
                                : std::array{second, first};
    const float lead = scores_[pair[0]] - scores_[pair[1]];
    const bool boosts =
        rule_.boosts_near_scores && scores_[ranked_.front()] != scores_[ranked_.back()];
    const double size = Change(first, second) / (boosts ? std::abs(lead) + 0.01 : 1);
    const double chance = 1 / (Exp(std::min(-lead, 88.7F)) + 1);
    const auto round = [&](double term) { return std::llrint(std::ldexp(term, -Exponent())); };

    double divisor = 1;
    const std::array places = {PlaceIn(rows_, pair[0]), PlaceIn(rows_, pair[1])};
    if (std::ranges::max(places) < bias_[0].size()) {
      const std::array<double, 2> bias = {bias_[0][places[0]], bias_[1][places[1]]};
      const double cost = -WideLog(std::max(1 - chance, 0x1p-24)) * size;
      for (const size_t side : {0, 1})
        units.costs[side][places[side]] +=
            bias[1 - side] < 1e-16F ? 0 : round(cost / bias[1 - side]);
      if (std::ranges::min(bias) >= 1e-16F) divisor = bias[0] * bias[1];
    }
    const LimbSum terms{round((chance - 1) * size / divisor),
                        round(2 * chance * (1 - chance) * size / divisor)};
    units.sums[pair[0]] += terms;
    units.sums[pair[1]] += {-terms.g, terms.h};
    units.pull -= 2 * terms.g;
  }

  const Table& table_;
  const PairRule& rule_;
  const Rows& rows_;
  std::span<const float> scores_;
  std::span<const uint64_t> keys_;
  const Bias& bias_;
  Rows ranked_;
  Rows best_;
};

// Of all pairs, the share that scores order as labels do. A tie in either counts half.
double Agreement(const Table& table, const Rows& rows, std::span<const float> scores) {
  std::vector<double> credits;
  for (const size_t a : rows) {
    for (const size_t b : rows) {
      const double product = (double{scores[a]} - scores[b]) * (table.labels[a] - table.labels[b]);
      if (a < b) credits.push_back(product == 0 ? 0.5 : (product > 0 ? 1 : 0));
    }
  }
  return Sum(credits) / static_cast<double>(credits.size());
}

}  // namespace

Gradients PairGradients(const Table& table, const Params& params, std::span<const float> scores,
                        size_t round, Bias& bias) {
  const PairRule rule = params.objective.pairs.value_or(PairRule());
  const std::vector<Rows> queries = QueriesOf(table);
  const std::vector<uint64_t> keys = KeysOf(table, rule.is_unbiased);
  std::vector<double> weights;
  for (const Rows& rows : queries) weights.push_back(table.Weight(rows.front()));
  const double mean_weight = Sum(weights) / static_cast<double>(weights.size());
  const size_t positions = std::min<size_t>(std::ranges::max(queries, {}, &Rows::size).size(),
                                            rule.samples ? 32 : rule.pairs);
  for (std::vector<float>& side : bias) side.resize(rule.is_unbiased ? positions : 0, 1);

  Gradients gradients(table.rows());
  std::array<std::map<size_t, std::vector<double>>, 2> costs;
  for (const Rows& rows : queries) {
    const Query query(table, rule, rows, scores, keys, bias);
    const Units units = query.SumPairs(Draws(params.tree, round, 0).Stream(4, 0));
    const auto real = [&](int64_t sum) {
      return std::ldexp(static_cast<double>(sum), query.Exponent());
    };
    const double norm =
        rule.samples ? 1.0 / rule.pairs
                     : WideLog(1 + real(units.pull)) / (std::numbers::ln2 * real(units.pull));
    const double factor = (rule.normalizes ? norm : 1) * (table.Weight(rows.front()) / mean_weight);
    for (const auto& [row, sum] : units.sums) {
      gradients[row] = {static_cast<float>(real(sum.g) * factor),
                        static_cast<float>(real(sum.h) * factor)};
    }
    for (const size_t side : {0, 1}) {
      for (const auto& [position, cost] : units.costs[side])
        costs[side][position].push_back(real(cost));
    }
  }
  for (const size_t side : {0, 1}) {
    for (size_t i = 0; i < bias[side].size() && Sum(costs[side][0]) >= 1e-16F; ++i) {
      const double ratio = Sum(costs[side][i]) / Sum(costs[side][0]);
      bias[side][i] =
          ratio == 0 ? 0 : Exp(static_cast<float>(WideLog(ratio) / (1.0 + rule.bias_norm)));
    }
  }
  return gradients;
}

double RankingScore(const Table& table, const QueryMetric& metric, std::span<const float> scores) {
  const std::vector<uint64_t> keys = KeysOf(table, /*order_is_data=*/false);
  std::vector<double> terms;
  std::vector<double> weights;
  for (const Rows& rows : QueriesOf(table)) {
    if (metric.measure == RankMeasure::kRoc && rows.size() < 3) continue;
    const Rows ranked = Ranked(rows, scores, keys);
    const double best = Sum(Earnings(table, Ranked(rows, table.labels, keys), metric));
    double score =
        best > 0 ? Sum(Earnings(table, ranked, metric)) / best : (metric.is_strict ? 0 : 1);
    if (metric.measure == RankMeasure::kRoc) score = Agreement(table, rows, scores);
    if (metric.measure == RankMeasure::kPrecision) {
      const auto top = std::span(ranked).first(std::min<size_t>(ranked.size(), metric.depth));
      const auto hits = std::ranges::count(top, 1, [&](size_t row) { return table.labels[row]; });
      score = static_cast<double>(hits) / static_cast<double>(top.size());
    }
    weights.push_back(metric.measure == RankMeasure::kRoc ? 1 : table.Weight(rows.front()));
    terms.push_back(score * weights.back());
  }
  return Sum(terms) / Sum(weights);
}

}  // namespace reproboost::reference
