#include "src/data/queries.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/runtime/error.h"
#include "src/runtime/limits.h"

namespace reproboost {
namespace {

// Frames often hold whole numbers as floats.
std::vector<int64_t> WholeNumbers(const ArrayView& given, std::string_view place,
                                  std::string_view name) {
  std::vector<int64_t> numbers(given.size);
  if (IsIntegerType(given.type)) {
    ArrayView{given.data, given.size, given.stride, given.type}.CopyTo(0, std::span(numbers));
    if (given.mask == nullptr) return numbers;
  }
  std::vector<double> reals(given.size);
  given.CopyTo(0, std::span(reals));
  for (size_t i = 0; i < reals.size(); ++i) {
    if (IsIntegerType(given.type) && !std::isnan(reals[i])) continue;
    if (reals[i] != std::trunc(reals[i]) || std::abs(reals[i]) > 0x1p53) {
      Reject(place, " ", i, ": ", name, " is ", reals[i], ", but must be a whole number",
             std::abs(reals[i]) > 0x1p53 ? "; above 2^53, give them all in one integer type" : "");
    }
    numbers[i] = static_cast<int64_t>(reals[i]);
  }
  return numbers;
}

}  // namespace

Queries QueriesOfIds(const ArrayView& qid, const RowView& data) {
  if (qid.size != data.count) {
    Reject("qid has ", qid.size, " values, but the data has ", data.count, " rows");
  }
  const std::vector<int64_t> ids = WholeNumbers(qid, "row", "qid");
  Queries queries;
  for (RowIndex row = 0; row < data.count; ++row) {
    if (data.Weight(row) > 0) queries.rows.push_back(row);
  }
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::stable_sort(queries.rows, {}, [&](RowIndex row) { return ids[row]; });
  }
  for (RowIndex end = 1; end <= queries.rows.size(); ++end) {
    const int64_t id = ids[queries.rows[end - 1]];
    if (end < queries.rows.size() && ids[queries.rows[end]] == id) continue;
    queries.starts.push_back(end);
    queries.ids.push_back(id);
  }
  return queries;
}

Queries QueriesOfSizes(const ArrayView& group, const RowView& data) {
  if (group.size > kMaxRows) Reject("group has ", group.size, " queries; the limit is ", kMaxRows);
  Queries queries;
  size_t row = 0;
  for (size_t index = 0; const int64_t size : WholeNumbers(group, "group", "the size")) {
    if (size < 0 || std::cmp_greater(size, data.count - row)) {
      Reject("group ", index, " starts at row ", row, " and has the size ", size,
             ", but the data has ", data.count, " rows; the sizes must add up to that");
    }
    for (const size_t end = row + size; row < end; ++row) {
      if (data.Weight(row) > 0) queries.rows.push_back(static_cast<RowIndex>(row));
    }
    if (queries.rows.size() > queries.starts.back()) {
      queries.starts.push_back(static_cast<RowIndex>(queries.rows.size()));
    }
    ++index;
  }
  if (row < data.count) {
    Reject("row ", row, " is in no group: their sizes add up to ", row, ", but the data has ",
           data.count, " rows");
  }
  return queries;
}

void RequireWholeQueries(const Queries& own, Workers& workers) {
  workers.VisitOthers<int64_t>(own.ids, [&](size_t other, std::span<const int64_t> theirs) {
    for (const int64_t id : theirs) {
      if (!std::ranges::binary_search(own.ids, id)) continue;
      Reject("the query ", id, " has rows on workers ", workers.rank(), " and ", other,
             "; give all rows of a query to one worker");
    }
  });
}

}  // namespace reproboost
