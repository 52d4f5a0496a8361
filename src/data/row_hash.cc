#include "src/data/row_hash.h"

#include <algorithm>

namespace reproboost {
namespace {

// Ranks beyond any column's.
constexpr uint32_t kFirstLabelRank = 0x80000000U;
constexpr uint32_t kFirstMarginRank = 0xC0000000U;
constexpr uint32_t kWeightRank = 0xFFFFFFFFU;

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

std::vector<SetHash> WithRowData(std::vector<SetHash> hashes, const RowData& data,
                                 const Context& context) {
  const size_t targets = data.targets();
  const size_t outputs = data.margin_columns();
  context.ParallelForChunks({0, data.rows()}, 16 * kPassRows, [&](Range rows, size_t /*thread*/) {
    for (size_t row = rows.begin; row < rows.end; ++row) {
      hashes[row].Add(NumberCell(kWeightRank, data.Weight(row)));
      for (uint32_t target = 0; target < targets; ++target) {
        hashes[row].Add(NumberCell(kFirstLabelRank + target, data.Labels(target)[row]));
      }
      for (uint32_t output = 0; output < outputs; ++output) {
        hashes[row].Add(NumberCell(kFirstMarginRank + output, data.BaseMargins(output)[row]));
      }
    }
  });
  return hashes;
}

}  // namespace reproboost
