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

std::vector<float> BaseScoreOf(const Table& table, const Objective& objective);
Margins StartingMargins(const Table& table, const Objective& objective,
                        std::span<const float> base_score);
std::vector<Gradients> GradientsOf(const Table& table, const Objective& objective,
                                   const Margins& margins);

struct Rounded {
  Grid grid;
  std::vector<GradientSum> units;  // By row.

  GradientSum SumOver(std::span<const size_t> rows) const;
};
Rounded Round(const Gradients& gradients);

// By bin.
std::vector<GradientSum> HistogramOf(const Table& table, const Cuts& cuts, size_t column,
                                     const Rounded& rounded, std::span<const size_t> rows);

// What a node's place in its tree leaves open to it.
struct Limits {
  WeightBounds bounds = {};
  std::vector<float> directions = {};  // Columns beyond its end are free.
  std::set<uint32_t> barred = {};
};
float WeightOf(GradientSum sum, const Grid& grid, const SplitParams& params, WeightBounds bounds);
float ScoreOf(GradientSum sum, const Grid& grid, const SplitParams& params, float weight);
NodeSplit BestSplit(const Table& table, const Cuts& cuts, const Rounded& rounded,
                    std::span<const size_t> rows, const SplitParams& params,
                    const Limits& limits = {});

// The model's node for a split, without its links, and the categories that go right.
struct Decision {
  Decision(const Cuts& cuts, const NodeSplit& split);
  Decision(const Tree& tree, int32_t id);
  // By the raw value, as a prediction does.
  bool GoesLeft(const Table& table, size_t row) const;

  TreeNode node;
  std::optional<std::vector<CategoryCode>> right_categories;
};

struct Draws {
  Draws(const TreeParams& params, size_t round, size_t tree);
  std::vector<bool> KeptRows(const Table& table) const;
  std::set<uint32_t> BarredColumns(size_t columns, size_t depth, int32_t node) const;

  const TreeParams& params;
  uint64_t hash;
};

Model Train(const Table& table, const Params& params, size_t rounds);
// Under process_type=update with updater=refresh,prune, for an intercept that the file can store.
Model RefreshAndPrune(const Table& table, const Params& params, Model model);
int32_t LeafOf(const Table& table, const Tree& tree, size_t row);
Margins Predict(const Table& table, const Objective& objective, const Model& model);
// Not for the area under a curve.
double Score(const Table& table, const Objective& objective, const Metric& metric,
             const Margins& margins);

}  // namespace reproboost::reference
