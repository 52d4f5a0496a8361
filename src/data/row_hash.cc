#include "src/data/row_hash.h"

#include <algorithm>

namespace reproboost {
namespace {

struct CellMaker {
  Cells cells;
  std::span<const uint32_t> ranks;

  uint64_t operator()(size_t column, float value) const {
    return cells.Of(column, ranks[column], value);
  }
};

void HashDense(const BatchReader& reader, Range rows, const CellMaker& cell_of, SetHash* hashes) {
  reader.VisitDense(rows, [&](size_t column, size_t first_row, std::span<const float> values) {
    SetHash* own = hashes + (first_row - rows.begin);
    for (size_t i = 0; i < values.size(); ++i) {
      if (!IsNan(values[i])) own[i].Add(cell_of(column, values[i]));
    }
  });
}

void HashSparse(const BatchReader& reader, Range rows, const CellMaker& cell_of, SetHash* hashes) {
  SparseTile tile;
  reader.ReadSparse(rows, {0, reader.columns()}, tile);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t entry = tile.offsets[i]; entry < tile.offsets[i + 1]; ++entry) {
      hashes[i].Add(cell_of(tile.columns[entry], tile.values[entry]));
    }
  }
}

}  // namespace

std::vector<SetHash> HashFeatures(const Dataset& dataset, std::span<const uint32_t> ranks,
                                  const Context& context) {
  const CellMaker cell_of{Cells(dataset.schema()), ranks};
  std::vector<SetHash> hashes(dataset.rows());
  dataset.ForEachBatch([&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), kPassRows, [&](Range rows, size_t /*thread*/) {
      (reader.is_dense() ? HashDense : HashSparse)(reader, rows, cell_of, &hashes[rows.begin]);
    });
  });
  return hashes;
}

}  // namespace reproboost
