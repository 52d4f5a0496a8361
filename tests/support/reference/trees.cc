#include <algorithm>
#include <cfloat>
#include <cmath>
#include <deque>
#include <numeric>
#include <variant>

#include "tests/support/reference/reference.h"

namespace reproboost::reference {
namespace {

RealSum Real(GradientSum sum, const Grid& grid) {
  return {std::ldexp(static_cast<double>(sum.g), grid.g_exponent),
          std::ldexp(static_cast<double>(sum.h), grid.h_exponent)};
}

float WeightOf(RealSum sum, const SplitParams& params) {
  if (sum.h <= 0) return 0;
  double shrunk = 0;
  if (sum.g > params.alpha) shrunk = sum.g - params.alpha;
  if (sum.g < -params.alpha) shrunk = sum.g + params.alpha;
  double weight = -shrunk / (sum.h + params.lambda);
  if (params.max_delta_step != 0 && std::abs(weight) > params.max_delta_step) {
    weight = std::copysign(double{params.max_delta_step}, weight);
  }
  return static_cast<float>(weight);
}

float ScoreOf(RealSum sum, const SplitParams& params) {
  const float w = WeightOf(sum, params);
  const double linear = 2.0 * sum.g * w;
  const double quadratic = (sum.h + params.lambda) * (w * w);
  return static_cast<float>(-(linear + quadratic + 2.0 * params.alpha * std::abs(w)));
}

float ThresholdOf(const Cuts& cuts, SplitRule rule) {
  return rule.boundary == 0 ? -FLT_MAX : cuts.Of(rule.column)[rule.boundary - 1];
}

struct Pending {
  int32_t parent;
  size_t depth;
  std::vector<size_t> rows;
};

Tree Grow(const Table& table, const Cuts& cuts, const Rounded& rounded, const TreeParams& params,
          std::vector<float>& margins) {
  Tree tree;
  std::deque<Pending> queue = {{kNoNode, 0, std::vector<size_t>(table.rows())}};
  std::iota(queue.front().rows.begin(), queue.front().rows.end(), size_t{0});
  for (; !queue.empty(); queue.pop_front()) {
    const Pending& pending = queue.front();
    const auto id = static_cast<int32_t>(tree.nodes.size());
    const RealSum sum = Real(rounded.SumOver(pending.rows), rounded.grid);
    TreeNode& node = tree.nodes.emplace_back();
    node.parent = pending.parent;
    node.hessian = static_cast<float>(sum.h);
    node.base_weight = WeightOf(sum, params.split);

    const bool is_deepest = params.max_depth != 0 && pending.depth == params.max_depth;
    const auto [gain, rule] =
        is_deepest ? Candidate{}
                   : BestSplit(table, cuts, rounded, pending.rows, params.split).candidate;
    if (gain <= 1e-6F || gain < params.gamma) {
      node.value = node.base_weight * params.eta;
      if (id != 0) node.base_weight = node.value;
      for (const size_t row : pending.rows) margins[row] += node.value;
      continue;
    }
    node.left = id + static_cast<int32_t>(queue.size());
    node.right = node.left + 1;
    node.feature = rule.column;
    node.value = ThresholdOf(cuts, rule);
    node.missing_left = rule.missing_left;
    node.gain = gain;
    Pending left{id, pending.depth + 1, {}};
    Pending right = left;
    for (const size_t row : pending.rows) {
      (GoesLeft(table, cuts, rule, row) ? left : right).rows.push_back(row);
    }
    queue.push_back(left);
    queue.push_back(right);
  }
  return tree;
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

// XGBoost's two scans, literally: only a strictly greater gain replaces the best so far.
Split BestSplit(const Table& table, const Cuts& cuts, const Rounded& rounded,
                std::span<const size_t> rows, const SplitParams& params) {
  const GradientSum total = rounded.SumOver(rows);
  const float parent_score = ScoreOf(Real(total, rounded.grid), params);
  Split best{};
  const auto consider = [&](SplitRule rule, GradientSum left_sum) {
    const RealSum left = Real(left_sum, rounded.grid);
    const RealSum right = Real(total - left_sum, rounded.grid);
    if (left.h <= 0 || left.h < params.min_child_weight) return;
    if (right.h <= 0 || right.h < params.min_child_weight) return;
    const float gain = (ScoreOf(left, params) + ScoreOf(right, params)) - parent_score;
    if (std::isfinite(gain) && gain > best.candidate.gain) best = {{gain, rule}, left_sum};
  };

  for (uint32_t column = 0; column < table.columns.size(); ++column) {
    const auto histogram = HistogramOf(table, cuts, column, rounded, rows);
    const auto bins = static_cast<BinIndex>(histogram.size());
    GradientSum left{};
    for (BinIndex bin = 0; bin < bins; ++bin) {
      left += histogram[bin];
      if (bin + 1 < bins || cuts.max_values[column] != FLT_MAX) {
        consider({column, bin + 1, false}, left);
      }
    }
    if (left == total) continue;
    GradientSum right{};
    for (BinIndex bin = bins; bin-- > 0;) {
      right += histogram[bin];
      consider({column, bin, true}, total - right);
    }
  }
  return best;
}

bool GoesLeft(const Table& table, const Cuts& cuts, SplitRule rule, size_t row) {
  const float value = table.columns[rule.column][row];
  return std::isnan(value) ? rule.missing_left : value < ThresholdOf(cuts, rule);
}

Model Train(const Table& table, const Params& params, size_t rounds) {
  Model model;
  model.objective = std::visit([](auto loss) { return loss.kName; }, params.loss);
  model.base_score =
      params.base_score.empty() ? BaseScoreOf(table, params.loss) : params.base_score;
  model.base_score.resize(OutputsOf(params.loss), model.base_score.front());
  const Cuts cuts = CutsOf(table, params.max_bin);
  Margins margins = StartingMargins(table, params.loss, model.base_score);
  for (size_t round = 0; round < rounds; ++round) {
    const std::vector<Gradients> gradients = GradientsOf(table, params.loss, margins);
    for (uint32_t output = 0; output < margins.size(); ++output) {
      model.trees.push_back(
          Grow(table, cuts, Round(gradients[output]), params.tree, margins[output]));
      model.trees.back().output = output;
    }
  }
  return model;
}

}  // namespace reproboost::reference
