// The rows that a ranking compares with one another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/collective/workers.h"
#include "src/data/array_view.h"
#include "src/data/row_view.h"

namespace reproboost {

// Without the rows of weight zero, and so without a query that has no others.
struct Queries {
  std::vector<RowIndex> rows;  // Query after query. Within one, in the order of the table.
  std::vector<RowIndex> starts = {0};
  std::vector<int64_t> ids;  // Ascending; or empty, if only sizes were given. No model reads them.

  size_t size() const { return starts.size() - 1; }
  std::span<const RowIndex> Of(size_t query) const {
    return std::span(rows).subspan(starts[query], starts[query + 1] - starts[query]);
  }
};

// From an id for each row, in any order.
Queries QueriesOfIds(const ArrayView& qid, const RowView& data);
// From the lengths of stretches of rows.
Queries QueriesOfSizes(const ArrayView& group, const RowView& data);

// Throws if another worker has rows of one of these.
void RequireWholeQueries(const Queries& own, Workers& workers);

}  // namespace reproboost
