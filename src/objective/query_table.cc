#include "src/objective/query_table.h"

#include <algorithm>
#include <numeric>

#include "src/collective/joint_sums.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

Queries OneQuery(const RowData& data) {
  if (!data.workers().is_alone()) Reject("ranking across workers needs qid or group");
  return QueriesOfSizes(ArrayView::Of(std::array{data.rows()}), data.view());
}

float WeightOfQuery(std::span<const RowIndex> rows, const RowView& data) {
  const float weight = data.Weight(rows.front());
  for (const RowIndex row : rows) {
    if (data.Weight(row) == weight) continue;
    Reject("rows ", rows.front(), " and ", row, " are in one query, but have the weights ",
           FloatText(weight), " and ", FloatText(data.Weight(row)), "; in ranking a weight is a ",
           "query's, so make their number equal to the number of query groups");
  }
  return weight;
}

}  // namespace

QueryTable::QueryTable(const Dataset& dataset, FeatureOrder feature_order, QueryOrder query_order,
                       const Context& context) {
  const Queries lone = dataset.queries() != nullptr ? Queries() : OneQuery(dataset);
  const Queries& queries = dataset.queries() != nullptr ? *dataset.queries() : lone;
  const RowView data = dataset.view();
  const auto row_keys =
      RowKeysOf(dataset, dataset.schema().Ranks(feature_order), context, query_order);
  const size_t places = queries.rows.size();
  starts = queries.starts;
  weights.resize(queries.size());
  rows.resize(places);
  labels.resize(places);
  keys.resize(places);
  by_label.resize(places);
  positions.resize(query_order == QueryOrder::kIsData ? places : 0);
  context.ParallelForChunks({0, queries.size()}, 64, [&](Range some, size_t /*thread*/) {
    for (size_t query = some.begin; query < some.end; ++query) {
      const std::span<const RowIndex> own = queries.Of(query);
      const size_t first = starts[query];
      weights[query] = WeightOfQuery(own, data);
      const std::span order = std::span(by_label).subspan(first, own.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](uint32_t position) { return row_keys[own[position]]; });
      for (size_t i = 0; i < own.size(); ++i) {
        rows[first + i] = own[order[i]];
        labels[first + i] = data.Label(0, own[order[i]]);
        keys[first + i] = row_keys[own[order[i]]];
        if (!positions.empty()) positions[first + i] = order[i];
      }
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](uint32_t i) { return std::pair(-labels[first + i], i); });
    }
  });
  ExactSum total;
  for (size_t query = 0; query < queries.size(); ++query) {
    longest = std::max(longest, queries.Of(query).size());
    total.Add(weights[query]);
  }
  Workers& workers = dataset.workers();
  longest = workers.Max(static_cast<int64_t>(longest));
  mean_weight = JointSum(workers, total).Round() / static_cast<double>(workers.Sum(queries.size()));
}

}  // namespace reproboost
