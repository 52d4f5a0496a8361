#include "src/rules/bins.h"

#include <algorithm>

#include "src/runtime/error.h"
#include "src/runtime/limits.h"

namespace reproboost {

BinLayout::BinLayout(const Cuts& cuts, bool is_sparse) {
  if (cuts.values.size() + cuts.columns() > kMaxSlots) {
    Reject("the columns have ", cuts.values.size(),
           " bins in all, which with one more each is over ", kMaxSlots, "; lower max_bin");
  }
  size_t widest = 0;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::span<const float> own = cuts.Of(column);
    const bool is_categorical = cuts.is_categorical[column];
    has_categories |= is_categorical;
    columns.push_back({static_cast<SlotIndex>(slots),
                       static_cast<uint32_t>(cuts.ptrs[column] + (is_categorical ? 1 : 0)),
                       static_cast<BinIndex>(own.size()), cuts.has_missing[column],
                       own.back() > cuts.max_values[column], is_categorical});
    slots += columns.back().slots();
    widest = std::max<size_t>(widest, columns.back().slots());
  }
  if (is_sparse) return;
  storage = widest <= size_t{1} << 16 ? BinStorage::kDense16 : BinStorage::kDense32;
  if (widest <= size_t{1} << 8) storage = BinStorage::kDense8;
}

}  // namespace reproboost
