#include "src/rules/bins.h"

#include <algorithm>

#include "src/runtime/error.h"
#include "src/runtime/limits.h"

namespace reproboost {

ColumnBins BinsOfColumn(const Cuts& cuts, size_t column) {
  const std::span<const float> own = cuts.Of(column);
  const bool is_categorical = cuts.is_categorical[column];
  return {0,
          static_cast<uint32_t>(cuts.ptrs[column] + (is_categorical ? 1 : 0)),
          static_cast<BinIndex>(own.size()),
          cuts.has_missing[column],
          own.back() > cuts.max_values[column],
          is_categorical};
}

BinStorage DenseStorageFor(size_t codes) {
  if (codes <= size_t{1} << 8) return BinStorage::kDense8;
  return codes <= size_t{1} << 16 ? BinStorage::kDense16 : BinStorage::kDense32;
}

BinLayout::BinLayout(const Cuts& cuts, bool is_sparse) {
  if (cuts.values.size() + cuts.columns() > kMaxSlots) {
    Reject("the columns have ", cuts.values.size(),
           " bins in all, which with one more each is over ", kMaxSlots, "; lower max_bin");
  }
  size_t widest = 0;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    columns.push_back(BinsOfColumn(cuts, column));
    columns.back().first_slot = static_cast<SlotIndex>(slots);
    has_categories |= columns.back().is_categorical;
    slots += columns.back().slots();
    widest = std::max<size_t>(widest, columns.back().slots());
  }
  if (!is_sparse) storage = DenseStorageFor(widest);
}

}  // namespace reproboost
