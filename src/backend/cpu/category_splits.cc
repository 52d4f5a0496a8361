#include "src/backend/cpu/category_splits.h"

#include <algorithm>
#include <vector>

#include "src/tree/category_scan.h"

namespace reproboost::cpu {
namespace {

template <typename Integer>
void ScanColumn(const NodeSearch& node, uint32_t column, Split& best) {
  const CategoryScan<Integer> scan(node, column);
  const BinIndex bins = node.columns[column].bins;
  if (scan.IsOneHot()) {
    const auto missing = node.total.As<Integer>() - scan.column().SumOver({0, bins});
    for (BinIndex bin = 0; bin < bins; ++bin) scan.TryOneHot(bin, missing, best);
    return;
  }
  std::vector<uint64_t> keys(bins);
  for (const Walk walk : {Walk::kFromLight, Walk::kFromHeavy}) {
    for (BinIndex bin = 0; bin < bins; ++bin) keys[bin] = scan.Key(walk, bin);
    const auto end = keys.begin() + scan.WalkLength();
    std::ranges::nth_element(keys, end);
    std::sort(keys.begin(), end);
    IntegerPair<Integer> passed{};
    for (uint32_t step = 0; step < scan.WalkLength(); ++step) {
      scan.TryStep(walk, step, keys[step], passed, best);
    }
  }
}

}  // namespace

Split BestCategorySplit(const NodeSearch& node, Range columns) {
  Split best{};
  for (auto column = static_cast<uint32_t>(columns.begin); column < columns.end; ++column) {
    if (!node.columns[column].is_categorical || !node.Allows(column)) continue;
    (node.grid.limbs == 1 ? ScanColumn<int64_t> : ScanColumn<Int128>)(node, column, best);
  }
  return best;
}

BitSet RightCodes(const NodeSearch& node, SplitRule rule) {
  const CategoryScan<Int128> scan(node, rule.column);
  const BinIndex codes = node.columns[rule.column].bins + 1;
  BitSet right(WordsFor(codes));
  for (BinIndex code = 0; code < codes; ++code) {
    if (scan.GoesRight(rule, code)) SetBit(right, code);
  }
  return right;
}

}  // namespace reproboost::cpu
