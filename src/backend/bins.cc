#include "src/backend/bins.h"

#include <algorithm>
#include <limits>

#include "src/runtime/error.h"

namespace reproboost {

BinLayout::BinLayout(const Cuts& cuts, bool is_sparse) {
  constexpr size_t kMaxSlots = std::numeric_limits<int32_t>::max();
  if (cuts.values.size() + cuts.columns() > kMaxSlots) {
    Reject("the columns have ", cuts.values.size(),
           " bins in all, which with one more each is over ", kMaxSlots, "; lower max_bin");
  }
  size_t widest = 0;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::span<const float> own = cuts.Of(column);
    columns.push_back({static_cast<SlotIndex>(slots), static_cast<uint32_t>(cuts.ptrs[column]),
                       static_cast<BinIndex>(own.size()), cuts.has_missing[column],
                       own.back() > cuts.max_values[column]});
    slots += columns.back().slots();
    widest = std::max<size_t>(widest, columns.back().slots());
  }
  if (!is_sparse && widest <= size_t{1} << 16) {
    storage = widest <= size_t{1} << 8 ? BinStorage::kDense8 : BinStorage::kDense16;
  }
}

}  // namespace reproboost
