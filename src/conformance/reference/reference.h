#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "src/backend/workspace.h"
#include "src/boost/params.h"
#include "src/conformance/problems/table.h"
#include "src/model/model.h"
#include "src/sketch/cuts.h"

namespace reproboost::reference {

// Correctly rounded, for finite terms whose partial sums stay finite.
double Sum(std::span<const double> terms);

Cuts CutsOf(const Table& table, size_t max_bin);

inline constexpr int32_t kNoBin = -1;
// kNoBin if the value is missing or the row's weight is zero.
int32_t BinOf(const Table& table, const Cuts& cuts, size_t column, size_t row);

using Margins = std::vector<std::vector<float>>;  // By output, then by row.
using Gradients = std::vector<GradientPair>;      // By row.

std::vector<float> BaseScoreOf(const Table& table, const Params& params);
Margins StartingMargins(const Table& table, const Objective& objective,
                        std::span<const float> base_score);
using Bias = std::array<std::vector<float>, 2>;

// `bias` is empty before the first round, and is left as the next one needs it.
std::vector<Gradients> GradientsOf(const Table& table, const Params& params, const Margins& margins,
                                   size_t round, Bias& bias);
std::vector<Gradients> GradientsOf(const Table& table, const Params& params,
                                   const Margins& margins);

Gradients PairGradients(const Table& table, const Params& params, std::span<const float> scores,
                        size_t round, Bias& bias);
double RankingScore(const Table& table, const QueryMetric& metric, std::span<const float> scores);

Gradients CoxGradientsOf(const Table& table, std::span<const float> margins);
double CoxScore(const Table& table, std::span<const float> margins);
// Before weighting.
GradientPair FailureTimeGradient(const Objective& objective, float margin, float lower,
                                 float upper);

struct Rounded {
  Grid grid;
  std::vector<GradientSum> units;  // By row.

  GradientSum SumOver(std::span<const size_t> rows) const;
};
Rounded Round(const Gradients& gradients, int fewest_limbs = 1);

// The gradients that one tree learns from.
struct Lesson {
  std::vector<Rounded> outputs;
  bool has_vector_leaves = false;
};

// By bin.
std::vector<GradientSum> HistogramOf(const Table& table, const Cuts& cuts, size_t column,
                                     const Rounded& rounded, std::span<const size_t> rows);

// What a node's place in its tree leaves open to it.
struct Limits {
  std::vector<WeightBounds> bounds = {WeightBounds()};  // By output.
  std::vector<float> directions = {};                   // Columns beyond its end are free.
  std::set<uint32_t> barred = {};
};
float WeightOf(GradientSum sum, const Grid& grid, const SplitParams& params, WeightBounds bounds);
float ScoreOf(GradientSum sum, const Grid& grid, const SplitParams& params, float weight);
NodeSplit BestSplit(const Table& table, const Cuts& cuts, const Lesson& lesson,
                    std::span<const size_t> rows, const SplitParams& params,
                    const Limits& limits = {});
// Those of the children of a split on this column.
SplitParams ParamsBelow(const Cuts& cuts, uint32_t column, SplitParams params);
// If they would break the direction, which only one of several outputs can, both get the same.
std::array<float, 2> WeightsOf(std::array<GradientSum, 2> sums, const Grid& grid,
                               const SplitParams& params, WeightBounds bounds, float direction);

// The model's node for a split, without its links, and the categories that go right.
struct Decision {
  Decision(const Cuts& cuts, const NodeSplit& split);
  Decision(const Tree& tree, int32_t id);
  // By the raw value, as a prediction does.
  bool GoesLeft(const Table& table, size_t row) const;

  TreeNode node;
  std::optional<std::vector<CategoryCode>> right_categories;
};

// SplitMix64's step.
uint64_t M(uint64_t x);
// A table without queries is one. Rows of weight zero are in none.
std::vector<std::vector<size_t>> QueriesOf(const Table& table);
std::vector<uint64_t> KeysOf(const Table& table, bool order_is_data);

struct Draws {
  Draws(const TreeParams& params, size_t round, size_t tree);

  uint64_t Stream(uint64_t purpose, uint64_t instance) const {
    return M(M(hash ^ purpose) ^ instance);
  }
  std::vector<bool> KeptRows(std::span<const uint64_t> keys) const;
  // What each row's gradients are multiplied by under sampling_method=gradient_based.
  std::vector<float> Factors(const Table& table, std::span<const uint64_t> keys,
                             std::span<const Gradients> outputs) const;
  std::set<uint32_t> BarredColumns(const Table& table, size_t depth, int32_t node) const;
  std::vector<Gradients> Projected(std::span<const Gradients> outputs, size_t components) const;
  std::set<size_t> Dropped(const DropoutParams& dropout, std::span<const Tree> trees) const;

  const TreeParams& params;
  uint64_t hash;
};

// The splits come from the one lesson, and the nodes' weights from the other if it has any outputs.
// `carried` is added to each leaf; -0 leaves all as they are.
Tree GrowTree(const Table& table, const Cuts& cuts, const Lesson& lesson, const Lesson& values,
              const Params& params, const Draws& draws, float carried);

Model Train(const Table& table, const Params& params, size_t rounds);

// Under process_type=update with updater=refresh,prune, for an intercept that the file can store.
Model RefreshAndPrune(const Table& table, const Params& params, Model model);
int32_t LeafOf(const Table& table, const Tree& tree, size_t row);
Margins Predict(const Table& table, const Params& params, const Model& model,
                const std::set<size_t>& dropped = {});
// As a finished model gives them: from XGBoost's logarithm of the intercept, and with DART's trees
// added like any others.
Margins ServedMargins(const Table& table, Params params, Model model);
// What a row with these margins is predicted to be.
std::vector<float> Linked(const Objective& objective, std::vector<float> margins);
// Not for ams, nor for the area under a curve but that of auc in queries.
double Score(const Table& table, const Objective& objective, const Metric& metric,
             const Margins& margins);

}  // namespace reproboost::reference
