#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/data/dataset.h"
#include "src/data/row_keys.h"
#include "src/runtime/context.h"

namespace reproboost {

// A worker's queries, laid out for ranking. Each one's rows take their *places* in order of their
// keys, which is the order that breaks ties in score.
struct QueryTable {
  // A table without queries is one query.
  QueryTable(const Dataset& dataset, FeatureOrder feature_order, QueryOrder query_order,
             const Context& context);

  std::vector<RowIndex> starts;
  std::vector<float> weights;  // By query.
  // By place. The last two count from the query's first row.
  std::vector<RowIndex> rows;
  std::vector<float> labels;
  std::vector<uint64_t> keys;
  std::vector<uint32_t> by_label;   // The query's places, from the highest label down.
  std::vector<uint32_t> positions;  // In the table. Empty unless their order is data.

  // Over all workers.
  size_t longest = 0;
  double mean_weight = 1;
};

}  // namespace reproboost
