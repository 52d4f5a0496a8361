// One query's rows in order of their scores. For host and device, by a team.
#pragma once

#include <cstdint>

#include "src/data/row_view.h"
#include "src/objective/curve.h"
#include "src/objective/pair_rule.h"
#include "src/runtime/scratch.h"

namespace reproboost {

// A QueryTable, in host or device memory.
struct QueryView {
  const RowIndex* starts;
  const float* weights;
  const RowIndex* rows;
  const float* labels;
  const uint64_t* keys;
  const uint32_t* by_label;
  const uint32_t* positions;
  const double* discounts;  // By rank.
};

// Its arrays go by rank, from the highest score down.
struct RankedQuery {
  // For each row, and for one more. Those who go on to use the scratch need no more than this.
  static constexpr size_t kScratchPerRow = 96;

  template <typename Team>
  RB_HOST_DEVICE RankedQuery(const QueryView& all, size_t query, const float* margins, Link link,
                             const Team& team, Scratch& scratch)
      : table(all),
        first(all.starts[query]),
        size(all.starts[query + 1] - first),
        order(scratch.Take<uint64_t>(size)),
        scores(scratch.Take<float>(size)),
        labels(scratch.Take<float>(size)) {
    team.ForEach(size, [&](size_t i) {
      const float score = RowPredictions(link, margins + table.rows[first + i], 1, 1)[0];
      order[i] = uint64_t{CurvePlace(score)} << 32 | i;
    });
    team.Sort(order, size);
    team.ForEach(size, [&](size_t rank) {
      scores[rank] = ValueOfKey(~static_cast<uint32_t>(order[rank] >> 32));
      labels[rank] = table.labels[PlaceAt(rank)];
    });
  }

  RB_HOST_DEVICE size_t PlaceAt(size_t rank) const {
    return first + static_cast<uint32_t>(order[rank]);
  }
  RB_HOST_DEVICE size_t Top(uint32_t depth) const { return depth < size ? depth : size; }
  RB_HOST_DEVICE float BestLabel(size_t i) const {
    return table.labels[first + table.by_label[first + i]];
  }

  // The discounted gain of the best order.
  RB_HOST_DEVICE double IdealGain(uint32_t depth, bool is_exponential) const {
    double gain = 0;
    for (size_t i = 0; i < Top(depth) && BestLabel(i) > 0; ++i) {
      gain += table.discounts[i] * GainOf(BestLabel(i), is_exponential);
    }
    return gain;
  }

  const QueryView& table;
  size_t first;
  size_t size;
  uint64_t* order;
  float* scores;
  float* labels;
};

}  // namespace reproboost
