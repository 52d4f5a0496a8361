#include "src/backend/value_entries.h"

namespace reproboost {
namespace {

template <typename Visit>
void ForEachTile(const Dataset& dataset, const Context& context, Visit visit) {
  SparseTile tile;
  dataset.ForEachBatch(
      [&](const BatchReader& reader) {
        for (size_t index = 0; index < reader.rows().ChunkCount(kPassRows); ++index) {
          context.Poll();
          reader.ReadSparse(reader.rows().Chunk(kPassRows, index), {0, dataset.columns()}, tile);
          visit(tile);
        }
      },
      WeightlessRows::kShow);
}

size_t CountEntries(const Dataset& dataset, const Context& context) {
  if (dataset.weighted_rows() == dataset.rows()) return dataset.census().entries;
  size_t count = 0;
  ForEachTile(dataset, context, [&](const SparseTile& tile) { count += tile.values.size(); });
  return count;
}

}  // namespace

ValueEntries::ValueEntries(const Dataset& dataset, const Context& context)
    : entries(dataset.storage().Allocate<ValueEntry>(CountEntries(dataset, context))) {
  ForEachTile(dataset, context, [&](const SparseTile& tile) {
    const size_t first = offsets.back();
    if (first + tile.values.size() > entries.size()) RejectChangedFeatures();
    for (const size_t end : std::span(tile.offsets).subspan(1)) offsets.push_back(first + end);
    for (size_t i = 0; i < tile.values.size(); ++i) {
      entries[first + i] = {tile.columns[i], tile.values[i]};
    }
  });
}

}  // namespace reproboost
