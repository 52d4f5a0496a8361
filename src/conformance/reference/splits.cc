#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

RealSum Real(GradientSum sum, const Grid& grid) {
  return {std::ldexp(static_cast<double>(sum.g), grid.g_exponent),
          std::ldexp(static_cast<double>(sum.h), grid.h_exponent)};
}

// XGBoost's scans, literally: only a strictly greater gain replaces the best so far.
class Search {
 public:
  Search(GradientSum total, const Grid& grid, const SplitParams& params, const Limits& limits)
      : total_(total), grid_(grid), params_(params), limits_(limits) {}

  const NodeSplit& best() const { return best_; }

  void ScanNumbers(uint32_t column, std::span<const GradientSum> histogram, bool holds_flt_max) {
    const auto bins = static_cast<BinIndex>(histogram.size());
    GradientSum left{};
    for (BinIndex bin = 0; bin < bins; ++bin) {
      left += histogram[bin];
      if (bin + 1 < bins || !holds_flt_max) Consider({column, bin + 1, false}, left);
    }
    if (left == total_) return;
    GradientSum right{};
    for (BinIndex bin = bins; bin-- > 0;) {
      right += histogram[bin];
      Consider({column, bin, true}, total_ - right);
    }
  }

  void ScanCategories(uint32_t column, std::span<const GradientSum> histogram) {
    const size_t bins = histogram.size();
    std::vector<BinIndex> order(bins);
    std::iota(order.begin(), order.end(), 0);
    const auto consider = [&](BinIndex boundary, bool missing_left, size_t first, size_t last) {
      ConsiderSet({column, boundary, missing_left}, histogram,
                  std::span(order).subspan(first, last - first));
    };
    if (bins < params_.max_cat_to_onehot) {
      for (BinIndex bin = 0; bin < bins; ++bin) {
        for (const bool missing_left : {true, false}) consider(bin, missing_left, bin, bin + 1);
      }
      return;
    }
    std::ranges::stable_sort(
        order, {}, [&](BinIndex bin) { return WeightOf(histogram[bin], grid_, params_, {}); });
    const size_t reach = std::min<size_t>(params_.max_cat_threshold, bins);
    for (size_t count = 1; count < reach; ++count) consider(order[count - 1], true, 0, count);
    for (size_t count = 1; count < reach; ++count)
      consider(order[bins - count], false, 0, bins - count);
  }

 private:
  float Weight(GradientSum sum) const { return WeightOf(sum, grid_, params_, limits_.bounds); }

  float Score(GradientSum sum) const { return ScoreOf(sum, grid_, params_, Weight(sum)); }

  bool Consider(SplitRule rule, GradientSum left) {
    const GradientSum right = total_ - left;
    for (const GradientSum& side : {left, right}) {
      if (side.h <= 0 || Real(side, grid_).h < params_.min_child_weight) return false;
    }
    const float direction =
        rule.column < limits_.directions.size() ? limits_.directions[rule.column] : 0;
    if (direction > 0 && Weight(left) > Weight(right)) return false;
    if (direction < 0 && Weight(left) < Weight(right)) return false;
    const float gain = (Score(left) + Score(right)) - Score(total_);
    if (!std::isfinite(gain) || gain <= best_.candidate.gain) return false;
    best_ = {{{gain, rule, 0, 0}, left}};
    return true;
  }

  void ConsiderSet(SplitRule rule, std::span<const GradientSum> histogram,
                   std::span<const BinIndex> right_bins) {
    const GradientSum present = std::accumulate(histogram.begin(), histogram.end(), GradientSum{});
    GradientSum left = rule.missing_left ? total_ : present;
    for (const BinIndex bin : right_bins) left = left - histogram[bin];
    if (!Consider(rule, left)) return;
    best_.right_codes.resize(WordsFor(histogram.size() + 1));
    for (const BinIndex bin : right_bins) SetBit(best_.right_codes, bin);
    if (!rule.missing_left) SetBit(best_.right_codes, histogram.size());
  }

  GradientSum total_;
  Grid grid_;
  const SplitParams& params_;
  const Limits& limits_;
  NodeSplit best_{};
};

}  // namespace

std::vector<GradientSum> HistogramOf(const Table& table, const Cuts& cuts, size_t column,
                                     const Rounded& rounded, std::span<const size_t> rows) {
  std::vector<GradientSum> histogram(cuts.Of(column).size());
  for (const size_t row : rows) {
    const int32_t bin = BinOf(table, cuts, column, row);
    if (bin != kNoBin) histogram[bin] += rounded.units[row];
  }
  return histogram;
}

float WeightOf(GradientSum units, const Grid& grid, const SplitParams& params,
               WeightBounds bounds) {
  const RealSum sum = Real(units, grid);
  double shrunk = 0;
  if (sum.g > params.alpha) shrunk = sum.g - params.alpha;
  if (sum.g < -params.alpha) shrunk = sum.g + params.alpha;
  double weight = -shrunk / (sum.h + params.lambda);
  if (params.max_delta_step != 0 && std::abs(weight) > params.max_delta_step) {
    weight = std::copysign(double{params.max_delta_step}, weight);
  }
  return std::clamp(sum.h <= 0 ? 0 : static_cast<float>(weight), bounds.lower, bounds.upper);
}

float ScoreOf(GradientSum units, const Grid& grid, const SplitParams& params, float weight) {
  const RealSum sum = Real(units, grid);
  const double linear = 2.0 * sum.g * weight;
  const double quadratic = (sum.h + params.lambda) * (weight * weight);
  return static_cast<float>(-(linear + quadratic + 2.0 * params.alpha * std::abs(weight)));
}

NodeSplit BestSplit(const Table& table, const Cuts& cuts, const Rounded& rounded,
                    std::span<const size_t> rows, const SplitParams& params, const Limits& limits) {
  Search search(rounded.SumOver(rows), rounded.grid, params, limits);
  for (uint32_t column = 0; column < table.columns.size(); ++column) {
    if (limits.barred.contains(column)) continue;
    const auto histogram = HistogramOf(table, cuts, column, rounded, rows);
    cuts.is_categorical[column]
        ? search.ScanCategories(column, histogram)
        : search.ScanNumbers(column, histogram, cuts.max_values[column] == FLT_MAX);
  }
  return search.best();
}

Decision::Decision(const Cuts& cuts, const NodeSplit& split) {
  const SplitRule rule = split.candidate.rule;
  const std::span<const float> own = cuts.Of(rule.column);
  node.feature = rule.column;
  node.missing_left = rule.missing_left;
  node.gain = split.candidate.gain;
  if (split.right_codes.empty()) {
    node.value = rule.boundary == 0 ? -FLT_MAX : own[rule.boundary - 1];
    return;
  }
  node.value = kNoThreshold;
  right_categories.emplace();
  for (size_t bin = 0; bin < own.size(); ++bin) {
    if (HasBit(split.right_codes.data(), bin))
      right_categories->push_back(static_cast<CategoryCode>(own[bin]));
  }
}

Decision::Decision(const Tree& tree, int32_t id) : node(tree.nodes[id]) {
  if (tree.right_categories.contains(id)) right_categories = tree.right_categories.at(id);
}

bool Decision::GoesLeft(const Table& table, size_t row) const {
  const float value = table.columns[node.feature][row];
  if (std::isnan(value)) return node.missing_left;
  if (!right_categories) return value < node.value;
  return std::ranges::count(*right_categories, static_cast<CategoryCode>(value)) == 0;
}

}  // namespace reproboost::reference
