#include "src/data/folds.h"

#include <algorithm>
#include <tuple>

#include "src/data/row_keys.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

struct Card {
  float label;
  uint64_t draw;
  RowIndex index;  // Of a row, or of a query if there are any.

  auto Place() const { return std::tuple(label, draw); }
};

void RequireFoldable(const Dataset& dataset, const FoldRule& rule) {
  if (!dataset.workers().is_alone()) Reject("cross-validation does not run across workers");
  if (rule.count < 2 || rule.count > dataset.weighted_rows()) {
    Reject("nfold is ", rule.count, ", but must be from 2 to the number of rows, ",
           dataset.weighted_rows());
  }
  if (const Queries* queries = dataset.queries()) {
    if (rule.is_stratified) Reject("folds of whole queries cannot be stratified");
    if (rule.count > queries->size()) {
      Reject("nfold is ", rule.count, ", but there are only ", queries->size(), " queries");
    }
  }
  if (rule.is_stratified && dataset.targets() != 1) {
    Reject("stratified folds need one label per row, but there are ", dataset.targets());
  }
}

std::vector<Card> SortedDeck(const Dataset& dataset, FeatureOrder order, const FoldRule& rule,
                             const Context& context) {
  std::vector<uint64_t> keys;
  if (rule.is_shuffled) keys = RowKeysOf(dataset, dataset.schema().Ranks(order), context);
  // Apart from the draws of subsample, which have the same keys.
  const uint64_t salt = Extend(HashText("folds"), rule.seed);
  const RowView data = dataset.view();
  std::vector<Card> deck;
  const Queries* queries = dataset.queries();
  for (RowIndex query = 0; queries != nullptr && query < queries->size(); ++query) {
    uint64_t key = 0;
    for (const RowIndex row : queries->Of(query)) key += rule.is_shuffled ? keys[row] : 0;
    deck.push_back({0, rule.is_shuffled ? Extend(salt, key) : query, query});
  }
  for (size_t row = 0; queries == nullptr && row < data.count; ++row) {
    if (data.Weight(row) == 0) continue;
    deck.push_back({rule.is_stratified ? data.Label(0, row) : 0,
                    rule.is_shuffled ? Extend(salt, keys[row]) : row, static_cast<RowIndex>(row)});
  }
  std::ranges::sort(deck, {}, &Card::Place);
  return deck;
}

}  // namespace

std::vector<std::vector<RowIndex>> MakeFolds(const Dataset& dataset, FeatureOrder order,
                                             const FoldRule& rule, const Context& context) {
  RequireFoldable(dataset, rule);
  const std::vector<Card> deck = SortedDeck(dataset, order, rule, context);
  std::vector<size_t> dealt(deck.size());
  for (size_t i = 0; i < deck.size(); ++i) {
    // Two rows whose keys collide are in no definite order, so they stay together.
    const bool is_tie = i > 0 && deck[i].Place() == deck[i - 1].Place();
    dealt[i] = is_tie ? dealt[i - 1] : i % rule.count;
  }
  // Each fold keeps its share of each label, but takes it in one stretch.
  for (size_t first = 0, last = 0; !rule.is_shuffled && first < deck.size(); first = last) {
    while (last < deck.size() && deck[last].label == deck[first].label) ++last;
    std::ranges::sort(std::span(dealt).subspan(first, last - first));
  }
  std::vector<std::vector<RowIndex>> folds(rule.count);
  const Queries* queries = dataset.queries();
  for (size_t i = 0; i < deck.size(); ++i) {
    const auto rows =
        queries != nullptr ? queries->Of(deck[i].index) : std::span(&deck[i].index, 1);
    folds[dealt[i]].insert(folds[dealt[i]].end(), rows.begin(), rows.end());
  }
  return folds;
}

}  // namespace reproboost
