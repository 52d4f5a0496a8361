#include "src/sketch/cut_rule.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <vector>

#include "src/numeric/wide_integer.h"

namespace reproboost {
namespace {

using Ranks = std::vector<uint64_t>;
using Values = std::vector<RankedValue>;

// The rule for one column. A *heavy* value outweighs an even share and gets a bin to itself; the
// *light* ones share the remaining bins.
//
// Heavy values are found without listing all values: a value wider than a share must cover one of
// the evenly spaced probes. Taking it out narrows the shares, so probing repeats until nothing new
// turns up. A column with fewer values than bins ends with all of them heavy.
class ColumnRule {
 public:
  ColumnRule(uint64_t weight, size_t bins) : bins_(bins), light_weight_(weight) {}

  bool settled() const { return settled_; }

  Ranks Probes() const {
    Ranks ranks;
    if (settled_ || light_weight_ == 0) return ranks;
    size_t passed = 0;
    uint64_t passed_weight = 0;
    for (size_t share = 0; share < LightBins(); ++share) {
      const auto light_rank = static_cast<uint64_t>(UInt128{light_weight_} * share / LightBins());
      while (passed < heavy_.size() && heavy_[passed].below <= light_rank + passed_weight) {
        passed_weight += heavy_[passed++].weight;
      }
      ranks.push_back(light_rank + passed_weight);
    }
    return ranks;
  }

  void TakeHeavy(const Values& probed) {
    Values found;
    for (const RankedValue& value : probed) {
      const bool repeated = !found.empty() && found.back().below == value.below;
      if (!repeated && UInt128{value.weight} * LightBins() > light_weight_) found.push_back(value);
    }
    settled_ = found.empty();
    for (const RankedValue& value : found) light_weight_ -= value.weight;
    heavy_.insert(heavy_.end(), found.begin(), found.end());
    std::ranges::sort(heavy_, {}, &RankedValue::below);
  }

  // For each bin but the last, a rank within its largest value. The cut is the next value up.
  Ranks BinEnds() const {
    Ranks ranks;
    if (light_weight_ == 0) {
      for (size_t i = 0; i + 1 < heavy_.size(); ++i) ranks.push_back(heavy_[i].below);
      return ranks;
    }
    // Stretch the line so that a bin, and so a heavy value, is light_weight_ wide.
    const UInt128 bin_width = light_weight_;
    size_t passed = 0;
    uint64_t passed_weight = 0;
    const auto next_heavy_start = [&] {
      return UInt128{heavy_[passed].below - passed_weight} * LightBins() + passed * bin_width;
    };
    for (size_t bin = 1; bin < bins_; ++bin) {
      const UInt128 position = bin * bin_width - 1;
      while (passed < heavy_.size() && next_heavy_start() + bin_width <= position) {
        passed_weight += heavy_[passed++].weight;
      }
      if (passed < heavy_.size() && next_heavy_start() <= position) {
        ranks.push_back(heavy_[passed].below);
      } else {
        const UInt128 light_rank = (position - passed * bin_width) / LightBins();
        ranks.push_back(static_cast<uint64_t>(light_rank) + passed_weight);
      }
    }
    return ranks;
  }

 private:
  size_t LightBins() const { return bins_ - heavy_.size(); }

  size_t bins_;
  uint64_t light_weight_;
  Values heavy_;  // Ascending.
  bool settled_ = false;
};

// Looks up ranks_of(column) for all columns in one call.
template <typename RanksOf>
std::vector<Values> SelectEach(Distributions& distributions, size_t columns, RanksOf ranks_of) {
  std::vector<RankQuery> queries;
  for (size_t column = 0; column < columns; ++column) {
    for (const uint64_t rank : ranks_of(column)) queries.push_back({column, rank});
  }
  std::vector<Values> by_column(columns);
  if (queries.empty()) return by_column;
  const Values answers = distributions.Select(queries);
  for (size_t i = 0; i < queries.size(); ++i) by_column[queries[i].column].push_back(answers[i]);
  return by_column;
}

float LastCut(float max_value) {
  return std::min(max_value + (std::abs(max_value) + 1e-5F), FLT_MAX);
}

}  // namespace

void AppendCuts(Distributions& distributions, std::span<const ColumnTotal> totals, size_t rows,
                size_t max_bin, Cuts& cuts) {
  const size_t columns = totals.size();
  const size_t first = cuts.columns();
  const auto extremes = SelectEach(distributions, columns, [&](size_t column) {
    return totals[column].weight == 0 ? Ranks{} : Ranks{0, totals[column].weight - 1};
  });
  std::vector<ColumnRule> rules;
  for (size_t column = 0; column < columns; ++column) {
    const bool empty = extremes[column].empty();
    cuts.min_values.push_back(empty ? 0 : extremes[column].front().value);
    cuts.max_values.push_back(empty ? 0 : extremes[column].back().value);
    cuts.has_missing.push_back(totals[column].entries < rows);
    // With a bin for every possible code, the rule lists those that occur.
    const size_t bins = cuts.is_categorical[first + column]
                            ? static_cast<size_t>(cuts.max_values.back()) + 1
                            : BinBudget(max_bin, cuts.has_missing.back());
    // More bins than entries would give the same cuts, at the cost of more probes.
    rules.emplace_back(totals[column].weight, std::min(bins, totals[column].entries));
  }

  while (!std::ranges::all_of(rules, &ColumnRule::settled)) {
    const auto probed =
        SelectEach(distributions, columns, [&](size_t column) { return rules[column].Probes(); });
    for (size_t column = 0; column < columns; ++column) rules[column].TakeHeavy(probed[column]);
  }

  const auto bin_ends =
      SelectEach(distributions, columns, [&](size_t column) { return rules[column].BinEnds(); });
  const auto inner_cuts = SelectEach(distributions, columns, [&](size_t column) {
    Ranks ranks;
    for (const RankedValue& end : bin_ends[column]) ranks.push_back(end.below + end.weight);
    return ranks;
  });

  for (size_t column = 0; column < columns; ++column) {
    const bool is_categorical = cuts.is_categorical[first + column];
    if (is_categorical) cuts.values.push_back(cuts.min_values[first + column]);
    for (const RankedValue& cut : inner_cuts[column]) cuts.values.push_back(cut.value);
    if (!is_categorical) cuts.values.push_back(LastCut(cuts.max_values[first + column]));
    cuts.ptrs.push_back(cuts.values.size());
  }
}

}  // namespace reproboost
