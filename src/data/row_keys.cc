#include "src/data/row_keys.h"

#include <algorithm>
#include <bit>

#include "src/data/row_hash.h"
#include "src/runtime/parallel_sort.h"

namespace reproboost {
namespace {

struct Occurrence {
  uint64_t low;
  uint64_t high;
  uint64_t count;
};

// Counts how often each of some rows' contents has been met, with open addressing.
class Tally {
 public:
  Tally(std::span<const SetHash> contents, size_t rows)
      : contents_(contents), slots_(std::bit_ceil(rows + rows / 2 + 1)) {}

  uint32_t Next(RowIndex row) {
    Slot& slot = slots_[PlaceOf(contents_[row])];
    slot.row = row;
    return slot.count++;
  }

  // A row with that content, if there is one.
  std::optional<RowIndex> Find(SetHash content) const {
    const Slot& slot = slots_[PlaceOf(content)];
    return slot.count == 0 ? std::nullopt : std::optional(slot.row);
  }

  void AppendTo(std::vector<Occurrence>& list) const {
    for (const auto [row, count] : slots_) {
      if (count != 0) list.push_back({contents_[row].low, contents_[row].high, count});
    }
  }

 private:
  struct Slot {
    RowIndex row;
    uint32_t count;
  };

  size_t PlaceOf(SetHash content) const {
    const size_t mask = slots_.size() - 1;
    size_t place = content.low & mask;
    while (slots_[place].count != 0 && contents_[slots_[place].row] != content) {
      place = (place + 1) & mask;
    }
    return place;
  }

  std::span<const SetHash> contents_;
  std::vector<Slot> slots_;
};

// Identical rows fall into one shard, so threads need not share a tally.
size_t ShardOf(SetHash content, size_t shards) { return content.high & (shards - 1); }

// A worker's copies of a row are numbered after those of the workers of lower rank.
void AddCopiesElsewhere(std::span<const SetHash> contents, std::span<const Tally> tallies,
                        Workers& workers, std::span<uint64_t> indices) {
  const auto find = [&](SetHash content) {
    return tallies[ShardOf(content, tallies.size())].Find(content);
  };
  std::vector<Occurrence> own;
  if (workers.rank() + 1 < workers.count()) {
    for (const Tally& tally : tallies) tally.AppendTo(own);
  }
  std::vector<uint32_t> before(contents.size());  // At the row that stands for each content.
  workers.VisitOthers<Occurrence>(own, [&](size_t rank, std::span<const Occurrence> theirs) {
    if (rank > workers.rank()) return;
    for (const auto [low, high, count] : theirs) {
      if (const auto row = find({low, high})) before[*row] += count;
    }
  });
  for (size_t row = 0; row < contents.size(); ++row) {
    indices[row] += before[find(contents[row]).value_or(0)];
  }
}

std::vector<uint64_t> KeysFromContent(std::span<const SetHash> contents, Workers& workers,
                                      const Context& context) {
  const size_t shards =
      std::bit_ceil(std::max(CeilDiv(contents.size(), 1 << 16), 4 * context.threads()));
  HostBuffer<RowIndex> rows(contents.size());
  const std::vector<size_t> starts = SpreadOverBuckets(
      contents.size(), shards, [&](size_t row) { return ShardOf(contents[row], shards); },
      [&](size_t row, size_t place) { rows[place] = static_cast<RowIndex>(row); }, context);
  std::vector<uint64_t> keys(contents.size());
  std::vector<Tally> tallies(workers.is_alone() ? 0 : shards, Tally(contents, 0));
  context.ParallelFor(shards, [&](size_t shard, size_t /*thread*/) {
    const std::span<const RowIndex> own = rows.span({starts[shard], starts[shard + 1]});
    Tally tally(contents, own.size());
    for (const RowIndex row : own) keys[row] = tally.Next(row);
    if (!tallies.empty()) tallies[shard] = std::move(tally);
  });
  if (!workers.is_alone()) AddCopiesElsewhere(contents, tallies, workers, keys);
  context.ParallelForChunks({0, keys.size()}, 16 * kPassRows, [&](Range some, size_t /*thread*/) {
    for (size_t row = some.begin; row < some.end; ++row)
      keys[row] = KeyOfContent(contents[row], keys[row]);
  });
  return keys;
}

// Rows that are identical but for their queries do not get the same gradients. A query has no name
// that any order keeps, so it gets a key as a row does.
void AddQueries(const Queries& queries, QueryOrder order, std::span<SetHash> contents,
                Workers& workers, const Context& context) {
  std::vector<SetHash> of_queries(queries.size());
  for (size_t query = 0; query < queries.size(); ++query) {
    for (uint64_t position = 0; const RowIndex row : queries.Of(query)) {
      if (order == QueryOrder::kIsData) contents[row].Add(Mix(position++));
      of_queries[query].Add(contents[row].Folded());
    }
  }
  const std::vector<uint64_t> keys = KeysFromContent(of_queries, workers, context);
  for (size_t query = 0; query < queries.size(); ++query) {
    for (const RowIndex row : queries.Of(query)) contents[row].Add(keys[query]);
  }
}

}  // namespace

std::vector<uint64_t> RowKeysOf(const Dataset& dataset, std::span<const uint32_t> ranks,
                                const Context& context, QueryOrder order) {
  if (dataset.fields().ids != 0) {
    std::vector<uint64_t> keys(dataset.rows());
    std::ranges::transform(dataset.ids(), keys.begin(), [](uint64_t id) { return KeyOfId(id); });
    return keys;
  }
  std::vector<SetHash> contents = HashFeatures(dataset, ranks, context);
  const RowView data = dataset.view();
  context.ParallelForChunks({0, data.count}, 16 * kPassRows, [&](Range rows, size_t /*thread*/) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      contents[row] = WithRowData(contents[row], data, row);
    }
  });
  if (const Queries* queries = dataset.queries()) {
    AddQueries(*queries, order, contents, dataset.workers(), context);
  }
  return KeysFromContent(contents, dataset.workers(), context);
}

}  // namespace reproboost
