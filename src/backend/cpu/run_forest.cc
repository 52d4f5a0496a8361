#include "src/backend/cpu/run_forest.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "src/backend/cpu/packed_forest.h"

namespace reproboost::cpu {
namespace {

// One thread's lanes.
class Block {
 public:
  // `first_lanes` has the place of each column's first lane, and then the number of lanes.
  Block(std::span<const Lane> lanes, std::span<const uint32_t> first_lanes)
      : lanes_(lanes), first_lanes_(first_lanes), values_((lanes.size() + 1) * kBlockRows) {}

  const float* Read(const BatchReader& reader, Range rows) {
    reader.is_dense() ? ReadDense(reader, rows) : ReadSparse(reader, rows);
    return values_.data();
  }

 private:
  float* StartOf(size_t lane) { return &values_[(lane + 1) * kBlockRows]; }

  void ReadDense(const BatchReader& reader, Range rows) {
    constexpr size_t kColumns = 16;
    std::array<float, kColumns * kBlockRows> tile;
    for (size_t lane = 0; lane < lanes_.size();) {
      const size_t first = lanes_[lane].column;
      const size_t end = first_lanes_[std::min(first + kColumns, reader.columns())];
      reader.ReadDense(rows, {first, lanes_[end - 1].column + size_t{1}}, tile.data(), kBlockRows);
      for (; lane < end; ++lane) {
        lanes_[lane].Fill({&tile[(lanes_[lane].column - first) * kBlockRows], rows.size()},
                          StartOf(lane));
      }
    }
    is_missing_but_for_filled_ = false;
  }

  // Costs as much as there are entries, however many lanes there are.
  void ReadSparse(const BatchReader& reader, Range rows) {
    for (size_t lane = 0; !is_missing_but_for_filled_ && lane < lanes_.size(); ++lane) {
      std::fill_n(StartOf(lane), kBlockRows, lanes_[lane].Missing());
    }
    for (const auto& [cell, missing] : filled_) *cell = missing;
    is_missing_but_for_filled_ = true;
    filled_.clear();

    reader.ReadSparse(rows, {0, reader.columns()}, tile_);
    used_.resize(tile_.values.size() + 1);
    size_t count = 0;
    // Without a branch, as most entries are in columns that no tree reads.
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t entry = tile_.offsets[row]; entry < tile_.offsets[row + 1]; ++entry) {
        const uint32_t column = tile_.columns[entry];
        used_[count] = {entry, row};
        count += first_lanes_[column] != first_lanes_[column + 1] ? 1 : 0;
      }
    }
    for (const auto& [entry, row] : std::span(used_).first(count)) {
      const uint32_t column = tile_.columns[entry];
      for (size_t lane = first_lanes_[column]; lane < first_lanes_[column + 1]; ++lane) {
        float* cell = StartOf(lane) + row;
        filled_.emplace_back(cell, lanes_[lane].Missing());
        *cell = lanes_[lane].Of(tile_.values[entry]);
      }
    }
  }

  std::span<const Lane> lanes_;
  std::span<const uint32_t> first_lanes_;
  std::vector<float> values_;
  SparseTile tile_;
  std::vector<std::pair<size_t, size_t>> used_;   // Entries of the tile, each with its row.
  std::vector<std::pair<float*, float>> filled_;  // Each with what it held before.
  bool is_missing_but_for_filled_ = false;
};

std::vector<uint32_t> FirstLanes(std::span<const Lane> lanes, size_t columns) {
  std::vector<uint32_t> firsts(columns + 1);
  for (const Lane& lane : lanes) ++firsts[lane.column + 1];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  return firsts;
}

}  // namespace

std::vector<float> RunForest(const Dataset& dataset, std::span<const FlatTree> trees,
                             std::span<const float> intercepts, const Context& context) {
  const PackedForest forest(trees);
  const std::vector<uint32_t> first_lanes = FirstLanes(forest.lanes(), dataset.columns());
  std::vector<float> margins(dataset.base_margins().begin(), dataset.base_margins().end());
  for (size_t output = 0; dataset.margin_columns() == 0 && output < intercepts.size(); ++output) {
    margins.insert(margins.end(), dataset.rows(), intercepts[output]);
  }
  std::vector<std::optional<Block>> blocks(context.threads());
  const auto run = [&](const BatchReader& reader) {
    context.ParallelForChunks(reader.rows(), 4 * kBlockRows, [&](Range chunk, size_t thread) {
      Block& block =
          blocks[thread] ? *blocks[thread] : blocks[thread].emplace(forest.lanes(), first_lanes);
      for (size_t index = 0; index < chunk.ChunkCount(kBlockRows); ++index) {
        const Range rows = chunk.Chunk(kBlockRows, index);
        forest.AddTo(block.Read(reader, rows), rows.size(), &margins[rows.begin], dataset.rows());
      }
    });
  };
  dataset.ForEachBatch(run, WeightlessRows::kShow);
  return margins;
}

}  // namespace reproboost::cpu
