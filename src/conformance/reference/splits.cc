#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <numeric>

#include "src/conformance/reference/reference.h"

namespace reproboost::reference {
namespace {

RealSum Real(GradientSum sum, const Grid& grid) {
  return {std::ldexp(static_cast<double>(sum.g), grid.g_exponent),
          std::ldexp(static_cast<double>(sum.h), grid.h_exponent)};
}

using Sums = std::vector<GradientSum>;  // By output.

Sums operator+(Sums a, const Sums& b) {
  std::ranges::transform(a, b, a.begin(), std::plus<>());
  return a;
}

Sums operator-(Sums a, const Sums& b) {
  std::ranges::transform(a, b, a.begin(), std::minus<>());
  return a;
}

double WideScoreOf(RealSum sum, const SplitParams& params, double weight) {
  return -(2 * sum.g * weight + (sum.h + params.lambda) * (weight * weight) +
           2.0 * params.alpha * std::abs(weight));
}

// XGBoost's scans, literally: only a strictly greater gain replaces the best so far.
class Search {
 public:
  Search(Sums total, const Cuts& cuts, const Lesson& lesson, const SplitParams& params,
         const Limits& limits)
      : total_(std::move(total)),
        none_(total_.size()),
        cuts_(cuts),
        lesson_(lesson),
        params_(params),
        limits_(limits) {}

  const NodeSplit& best() const { return best_; }

  void ScanNumbers(uint32_t column, std::span<const Sums> histogram) {
    const auto bins = static_cast<BinIndex>(histogram.size());
    Sums left = none_;
    for (BinIndex bin = 0; bin < bins; ++bin) {
      left = left + histogram[bin];
      if (bin + 1 < bins || cuts_.max_values[column] < FLT_MAX)
        Consider({column, bin + 1, false}, left);
    }
    if (left == total_) return;
    Sums right = none_;
    for (BinIndex bin = bins; bin-- > 0;) {
      right = right + histogram[bin];
      Consider({column, bin, true}, total_ - right);
    }
  }

  void ScanOneHot(uint32_t column, std::span<const Sums> histogram) {
    for (BinIndex bin = 0; bin < histogram.size(); ++bin) {
      for (const bool missing_left : {true, false})
        ConsiderSet({column, bin, missing_left}, histogram, {bin});
    }
  }

  // The rows that a walk has passed go to one side, and all others, with the missing ones, to the
  // other.
  void ScanInOrder(uint32_t column, std::span<const Sums> histogram) {
    std::vector<BinIndex> all(histogram.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<BinIndex> order = all;
    const float rarest = params_.smoothing.smooth;
    std::erase_if(
        order, [&](BinIndex bin) { return rarest != 0 && Rows(Hessian(histogram[bin])) < rarest; });
    std::ranges::stable_sort(order, {}, [&](BinIndex bin) { return Heft(histogram[bin]); });
    const size_t reach =
        std::min(std::min<size_t>(params_.max_cat_threshold, all.size()) - 1, order.size());
    for (const bool from_light : {true, false}) {
      std::vector<BinIndex> right = from_light ? std::vector<BinIndex>() : all;
      Sums walked = none_;
      double grouped = 0;
      for (size_t step = 0; step < reach; ++step) {
        const BinIndex bin = order[from_light ? step : order.size() - 1 - step];
        from_light ? right.push_back(bin) : static_cast<void>(std::erase(right, bin));
        walked = walked + histogram[bin];
        if (std::min(Rows(Hessian(walked) - grouped), Rows(Hessian(total_ - walked))) <
            params_.smoothing.least_group)
          continue;
        grouped = Hessian(walked);
        ConsiderSet({column, bin, from_light}, histogram, right);
      }
    }
  }

 private:
  const Grid& GridOf(size_t output) const { return lesson_.outputs[output].grid; }
  double Rows(double hessian) const {
    return std::nearbyint(hessian * params_.smoothing.rows_per_hessian);
  }

  double Hessian(const Sums& sums) const {
    double hessian = 0;
    for (size_t k = 0; k < sums.size(); ++k) hessian += Real(sums[k], GridOf(k)).h;
    return hessian;
  }

  // What puts categories in order.
  float Heft(const Sums& sums) const {
    const bool is_bare = params_.orders_without_penalties;
    SplitParams smoothed = is_bare ? SplitParams{0, 0, std::numeric_limits<float>::max()} : params_;
    if (params_.smoothing.smooth != 0) smoothed.lambda = params_.smoothing.smooth;
    double along = 0;
    for (size_t k = 0; k < sums.size(); ++k) {
      const double of_node = lesson_.has_vector_leaves
                                 ? WeightOf(total_[k], GridOf(k), is_bare ? smoothed : params_, {})
                                 : 1;
      along += of_node * WeightOf(sums[k], GridOf(k), smoothed, {});
    }
    return static_cast<float>(along);
  }

  float ScalarGain(const SplitParams& below, GradientSum left, GradientSum right,
                   float direction) const {
    const auto weight = [&](GradientSum sum, const SplitParams& params) {
      return WeightOf(sum, GridOf(0), params, limits_.bounds[0]);
    };
    const auto score = [&](GradientSum sum, const SplitParams& params) {
      return ScoreOf(sum, GridOf(0), params, weight(sum, params));
    };
    if (direction > 0 && weight(left, below) > weight(right, below)) return 0;
    if (direction < 0 && weight(left, below) < weight(right, below)) return 0;
    return (score(left, below) + score(right, below)) - score(total_[0], params_);
  }

  float GainOfVectors(const SplitParams& below, const Sums& left, const Sums& right,
                      float direction) const {
    double before = 0;
    double after = 0;
    for (size_t k = 0; k < left.size(); ++k) {
      const Grid& grid = GridOf(k);
      const auto weights =
          WeightsOf({left[k], right[k]}, grid, below, limits_.bounds[k], direction);
      before += WideScoreOf(Real(total_[k], grid), params_,
                            WeightOf(total_[k], grid, params_, limits_.bounds[k]));
      after += WideScoreOf(Real(left[k], grid), below, weights[0]) +
               WideScoreOf(Real(right[k], grid), below, weights[1]);
    }
    return static_cast<float>(after - before);
  }

  bool Consider(SplitRule rule, const Sums& left) {
    const Sums right = total_ - left;
    const double lighter =
        std::min(Hessian(left), Hessian(right)) / static_cast<double>(left.size());
    if (lighter <= 0 || lighter < params_.min_child_weight) return false;
    const float direction =
        rule.column < limits_.directions.size() ? limits_.directions[rule.column] : 0;
    const SplitParams below = ParamsBelow(cuts_, rule.column, params_);
    const float gain = lesson_.has_vector_leaves ? GainOfVectors(below, left, right, direction)
                                                 : ScalarGain(below, left[0], right[0], direction);
    if (!std::isfinite(gain) || gain <= best_.candidate.gain) return false;
    best_ = {{{gain, rule, 0, 0}, left[0]}};
    return true;
  }

  void ConsiderSet(SplitRule rule, std::span<const Sums> histogram,
                   const std::vector<BinIndex>& right_bins) {
    Sums left = rule.missing_left ? total_ : none_;
    for (size_t bin = 0; !rule.missing_left && bin < histogram.size(); ++bin)
      left = left + histogram[bin];
    for (const BinIndex bin : right_bins) left = left - histogram[bin];
    if (!Consider(rule, left)) return;
    best_.right_codes.resize(WordsFor(histogram.size() + 1));
    for (const BinIndex bin : right_bins) SetBit(best_.right_codes, bin);
    if (!rule.missing_left) SetBit(best_.right_codes, histogram.size());
  }

  Sums total_;
  Sums none_;
  const Cuts& cuts_;
  const Lesson& lesson_;
  const SplitParams& params_;
  const Limits& limits_;
  NodeSplit best_{};
};

bool IsWalked(const Cuts& cuts, uint32_t column, const SplitParams& params) {
  return cuts.is_categorical[column] && cuts.Of(column).size() >= params.max_cat_to_onehot;
}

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

SplitParams ParamsBelow(const Cuts& cuts, uint32_t column, SplitParams params) {
  if (IsWalked(cuts, column, params)) params.lambda += params.smoothing.l2;
  return params;
}

std::array<float, 2> WeightsOf(std::array<GradientSum, 2> sums, const Grid& grid,
                               const SplitParams& params, WeightBounds bounds, float direction) {
  const std::array weights = {WeightOf(sums[0], grid, params, bounds),
                              WeightOf(sums[1], grid, params, bounds)};
  if (direction * weights[0] <= direction * weights[1]) return weights;
  SplitParams twice = params;
  twice.lambda *= 2;
  twice.alpha *= 2;
  const float common = WeightOf(sums[0] + sums[1], grid, twice, bounds);
  return {common, common};
}

NodeSplit BestSplit(const Table& table, const Cuts& cuts, const Lesson& lesson,
                    std::span<const size_t> rows, const SplitParams& params, const Limits& limits) {
  Sums total;
  for (const Rounded& output : lesson.outputs) total.push_back(output.SumOver(rows));
  Search search(total, cuts, lesson, params, limits);
  for (uint32_t column = 0; column < table.columns.size(); ++column) {
    if (limits.barred.contains(column)) continue;
    std::vector<Sums> histogram(cuts.Of(column).size());
    for (const Rounded& output : lesson.outputs) {
      for (size_t bin = 0; const GradientSum& sum : HistogramOf(table, cuts, column, output, rows))
        histogram[bin++].push_back(sum);
    }
    if (IsWalked(cuts, column, params)) {
      search.ScanInOrder(column, histogram);
    } else {
      cuts.is_categorical[column] ? search.ScanOneHot(column, histogram)
                                  : search.ScanNumbers(column, histogram);
    }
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
