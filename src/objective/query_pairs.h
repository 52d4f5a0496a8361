// One query's gradients under LambdaRank. For host and device, by a team.
//
// Each pair's terms are rounded to a grid that the query's size fixes, and summed as integers.
#pragma once

#include <array>

#include "src/numeric/hash.h"
#include "src/objective/gradient_job.h"
#include "src/objective/pair_units.h"
#include "src/objective/ranked_query.h"

namespace reproboost {

struct PairJob {
  QueryView table;
  PairRule rule;
  GradientJob rows;
  uint64_t stream;  // Of the round, for drawing pairs.
  double mean_weight;
  // Under position debiasing: the biases of so many positions, and where costs go. Those lie at a
  // query's first place plus their position.
  size_t positions;
  std::array<const float*, 2> bias;
  std::array<double*, 2> costs;
};

template <RankMeasure kMeasure, bool kIsUnbiased, typename Team>
class QueryPairs {
 public:
  RB_HOST_DEVICE QueryPairs(const PairJob& job, size_t query, const Team& team, Scratch scratch)
      : job_(job),
        team_(team),
        query_(job.table, query, job.rows.margins, Link::kIdentity, team, scratch),
        weight_(job.table.weights[query] / job.mean_weight),
        boosts_(job.rule.boosts_near_scores && query_.scores[0] != query_.scores[query_.size - 1]) {
    const size_t size = query_.size;
    for (int64_t*& sums : sums_) sums = scratch.Take<int64_t>(size);
    pull_ = scratch.Take<int64_t>(1);
    hits_ = scratch.Take<double>(size);
    precisions_ = scratch.Take<double>(size);
    for (float*& bias : bias_) bias = scratch.Take<float>(size);
    gains_ = scratch.Take<float>(size);
    ranks_ = scratch.Take<uint32_t>(size);
  }

  RB_HOST_DEVICE void Run() {
    Prepare();
    job_.rule.samples ? AddDrawnPairs() : AddTopPairs();
    team_.Wait();
    const double unit = 1 / per_unit_;
    const double factor = unit * (job_.rule.Norm(2 * ToDouble(*pull_) * unit) * weight_);
    team_.ForEach(query_.size, [&](size_t rank) {
      const size_t place = query_.PlaceAt(rank);
      // Integers would hide a margin that is not finite.
      const float fault = query_.scores[rank] * 0;
      job_.rows.g[job_.table.rows[place]] =
          static_cast<float>(ToDouble(sums_[kG][rank]) * factor) + (fault + 0.0F);
      job_.rows.h[job_.table.rows[place]] = static_cast<float>(ToDouble(sums_[kH][rank]) * factor);
      for (size_t side = 0; kIsUnbiased && side < 2; ++side) {
        job_.costs[side][query_.first + job_.table.positions[place]] =
            ToDouble(sums_[kCosts + side][rank]) * unit;
      }
    });
  }

 private:
  enum : size_t { kG, kH, kCosts };

  // A row's sums so far, and the sizes of the gradients among them.
  struct Sums {
    int64_t g = 0;
    int64_t h = 0;
    int64_t pull = 0;
  };

  RB_HOST_DEVICE void Prepare() {
    const PairRule& rule = job_.rule;
    team_.ForEach(query_.size, [&](size_t rank) {
      for (size_t i = 0; i < (kIsUnbiased ? sums_.size() : kCosts); ++i) sums_[i][rank] = 0;
      if (kMeasure == RankMeasure::kNdcg)
        gains_[rank] = GainOf(query_.labels[rank], rule.has_exponential_gain);
      ranks_[query_.PlaceAt(rank) - query_.first] = static_cast<uint32_t>(rank);
      for (size_t side = 0; kIsUnbiased && side < 2; ++side) {
        const uint32_t position = job_.table.positions[query_.PlaceAt(rank)];
        bias_[side][rank] = position < job_.positions ? job_.bias[side][position] : -1;
      }
    });
    team_.Once([&] {
      *pull_ = 0;
      for (size_t rank = 0; kMeasure == RankMeasure::kMap && rank < query_.size; ++rank) {
        const double label = query_.labels[rank];
        hits_[rank] = (rank == 0 ? 0 : hits_[rank - 1]) + label;
        precisions_[rank] =
            (rank == 0 ? 0 : precisions_[rank - 1]) + label / static_cast<double>(rank + 1);
      }
    });
    const double best = kMeasure == RankMeasure::kMap ? hits_[query_.size - 1]
                        : kMeasure == RankMeasure::kNdcg
                            ? query_.IdealGain(rule.Depth(), rule.has_exponential_gain)
                            : 1;
    per_best_ = best > 0 ? 1 / best : 0;
    ChooseGrid();
  }

  // A term stays below 2^51 units, and any sum below 2^62.
  RB_HOST_DEVICE void ChooseGrid() {
    double largest = PairRule::kMostBoost * (kIsUnbiased ? PairRule::kMostSurprise : 1);
    for (size_t side = 0; kIsUnbiased && side < 2; ++side) {
      float least = 1;
      for (size_t position = 0; position < job_.positions && position < query_.size; ++position) {
        const float bias = job_.bias[side][position];
        if (bias >= PairRule::kLeastBias && bias < least) least = bias;
      }
      largest /= least;
    }
    const double pairs =
        static_cast<double>(query_.size) *
        static_cast<double>(job_.rule.samples ? job_.rule.pairs : query_.Top(job_.rule.pairs));
    const double bound = largest * (pairs > 0x1p11 ? pairs : 0x1p11);
    per_unit_ = PowerOfTwo(61 - (BiasedExponent(bound) - kDoubleBias));
  }

  RB_HOST_DEVICE PairUnits<kMeasure, kIsUnbiased> Pairs() const {
    return {query_.labels,
            query_.scores,
            gains_,
            job_.table.discounts,
            hits_,
            precisions_,
            {bias_[0], bias_[1]},
            {sums_[kCosts], sums_[kCosts + 1]},
            per_best_,
            per_unit_,
            LeadDivisor(boosts_)};
  }

  // Keeps the terms of one row of a pair, and gives the other its own.
  RB_HOST_DEVICE static void Share(LimbSum terms, int64_t* other_g, int64_t* other_h, Sums& own) {
    own = {own.g + terms.g, own.h + terms.h, own.pull + (terms.g < 0 ? -terms.g : terms.g)};
    Team::Add(other_g, -terms.g);
    Team::Add(other_h, terms.h);
  }

  RB_HOST_DEVICE void Settle(size_t rank, const Sums& own) const {
    team_.Add(&sums_[kG][rank], own.g);
    team_.Add(&sums_[kH][rank], own.h);
    team_.Add(pull_, own.pull);
  }

  RB_HOST_DEVICE void AddTopPairs() const {
    for (size_t upper = 0; upper < query_.Top(job_.rule.pairs); ++upper) {
      Sums own;
      // By value, so that the host can tell that the loop changes none of it, and vectorise it.
      const auto add = [pairs = Pairs(), g = sums_[kG], h = sums_[kH], upper, &own](size_t lower) {
        Share(pairs.template TermsOf<Team>(upper, lower), g + lower, h + lower, own);
      };
      if constexpr (kIsUnbiased) {  // The costs of these go to one row.
        team_.StrideInOrder({upper + 1, query_.size}, add);
      } else {
        team_.Stride({upper + 1, query_.size}, add);
      }
      Settle(upper, own);
    }
  }

  // Each row draws among those with other labels.
  RB_HOST_DEVICE void AddDrawnPairs() const {
    const uint32_t* by_label = job_.table.by_label + query_.first;
    const auto pairs = Pairs();
    Range alike;
    team_.StrideInOrder({0, query_.size}, [&](size_t i) {
      const float label = query_.BestLabel(i);
      if (i >= alike.end) {
        alike = {PartitionPoint({0, i}, [&](size_t j) { return query_.BestLabel(j) > label; }),
                 PartitionPoint({i, query_.size},
                                [&](size_t j) { return query_.BestLabel(j) == label; })};
      }
      const uint64_t others = query_.size - alike.size();
      const uint64_t stream = Extend(job_.stream, job_.table.keys[query_.first + by_label[i]]);
      const size_t rank = ranks_[by_label[i]];
      Sums own;
      for (uint32_t draw = 0; others > 0 && draw < job_.rule.pairs; ++draw) {
        const size_t drawn = (Extend(stream, draw) >> 32) * others >> 32;
        const size_t other = ranks_[by_label[drawn < alike.begin ? drawn : drawn + alike.size()]];
        const LimbSum terms =
            pairs.template TermsOf<Team>(rank < other ? rank : other, rank < other ? other : rank);
        Share({rank < other ? terms.g : -terms.g, terms.h}, sums_[kG] + other, sums_[kH] + other,
              own);
      }
      Settle(rank, own);
    });
  }

  const PairJob& job_;
  const Team& team_;
  RankedQuery query_;
  double weight_;
  bool boosts_;
  double per_best_ = 0;
  double per_unit_ = 0;
  int64_t* pull_;
  // By rank.
  std::array<int64_t*, 4> sums_{};
  double* hits_;
  double* precisions_;
  std::array<float*, 2> bias_{};
  float* gains_;
  uint32_t* ranks_;  // By place.
};

// The work on each query.
template <RankMeasure kMeasure, bool kIsUnbiased>
struct PairWork {
  PairJob job;

  template <typename Team>
  RB_HOST_DEVICE void operator()(const Team& team, size_t query, Scratch scratch) const {
    QueryPairs<kMeasure, kIsUnbiased, Team>(job, query, team, scratch).Run();
  }
};

}  // namespace reproboost
