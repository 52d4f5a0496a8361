#include "src/conformance/stages/tree_stages.h"

#include <array>
#include <memory>

#include "src/boost/objective_gradients.h"
#include "src/conformance/problems/random.h"
#include "src/conformance/reference/reference.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

// The root, its left child and its right child.
constexpr size_t kNodes = 3;
constexpr std::array<float, 4> kLeafValues = {0.1F, -0.7F, 1e-8F, 3.3F};

reference::Margins ScatteredMargins(const Problem& problem) {
  Random random(7);
  reference::Margins margins(problem.params.objective.Outputs(1));
  for (std::vector<float>& output : margins) {
    for (size_t row = 0; row < problem.table.rows(); ++row) {
      // A few go far enough out for probabilities to saturate, unless exp would overflow.
      const double reach = row % 64 == 0 && problem.params.objective.link != Link::kExp ? 240 : 6;
      output.push_back(static_cast<float>((random.Uniform() - 0.5) * reach));
    }
  }
  return margins;
}

// The reference's view of the top of a tree. Its rules are fixed, not found, and send missing
// values both ways.
struct Top {
  explicit Top(const Problem& problem)
      : table(problem.table),
        cuts(problem.cuts),
        margins(ScatteredMargins(problem)),
        gradients(reference::GradientsOf(table, problem.params, margins).front()),
        rounded(reference::Round(gradients)) {
    for (size_t node = 0; node < kNodes; ++node) {
      const auto column = static_cast<uint32_t>(node % cuts.columns());
      const size_t bins = cuts.Of(column).size();
      splits[node].candidate.rule = {column, static_cast<BinIndex>(bins / 3), node == 1};
      if (!cuts.is_categorical[column]) continue;
      splits[node].right_codes.resize(WordsFor(bins + 1));
      for (size_t bin = 1; bin < bins; bin += 3) SetBit(splits[node].right_codes, bin);
      if (node != 1) SetBit(splits[node].right_codes, bins);
    }
    for (size_t row = 0; row < table.rows(); ++row) {
      rows[0].push_back(row);
      rows[1 + Side(0, row)].push_back(row);
    }
  }

  size_t Side(size_t node, size_t row) const {
    return reference::Decision(cuts, splits[node]).GoesLeft(table, row) ? 0 : 1;
  }

  ParentNode AsParent(size_t node, Range positions) const {
    return {positions, splits[node].candidate.rule, splits[node].right_codes, false,
            node == 0 ? 0U : 1U};
  }

  const Table& table;
  const Cuts& cuts;
  reference::Margins margins;
  reference::Gradients gradients;
  reference::Rounded rounded;
  std::array<NodeSplit, kNodes> splits{};
  std::array<std::vector<size_t>, kNodes> rows;
};

std::array<Range, 2> Sides(Range positions, size_t left_rows) {
  if (left_rows > positions.size()) Reject(left_rows, " of ", positions.size(), " rows went left");
  return positions.SplitAfter(left_rows);
}

// A back end's workspace, with the same gradients.
std::unique_ptr<Workspace> WorkspaceFor(const Trial& trial, const Top& top) {
  std::unique_ptr<Workspace> workspace = trial.backend().Bin(trial.dataset(), top.cuts, 1);
  std::vector<float> g;
  std::vector<float> h;
  for (const GradientPair& pair : trial.Shuffle(top.gradients)) {
    g.push_back(pair.g);
    h.push_back(pair.h);
  }
  workspace->SetGradients(0, g, h);
  const std::vector<uint32_t> ranks = trial.dataset().schema().Ranks(FeatureOrder::kPosition);
  workspace->SetColumnPolicies(trial.problem().params.constraints.Policies(ranks));
  return workspace;
}

// Searches the three nodes in `columns`, and calls visit(node, its histogram, its best split) on
// each. One child's histogram comes from a subtraction.
template <typename Visit>
void SearchTop(Workspace& workspace, const Top& top, const SplitParams& params,
               const BitSet& columns, Visit visit) {
  const auto query = [&](size_t node, HistogramId histogram) {
    return SplitQuery{top.rounded.SumOver(top.rows[node]), histogram, {}, columns};
  };
  workspace.StartTree(0, top.rounded.grid, {});
  visit(0, 0, workspace.SearchRoot(query(0, 0), params));
  Level level{{top.AsParent(0, {0, workspace.rows()})}, {query(1, 0), query(2, 1)}};
  level.parents.front().has_histogram = true;
  const std::vector<NodeSplit> splits = workspace.SplitLevel(level, params).splits;
  for (HistogramId side = 0; side < 2; ++side) visit(1 + side, side, splits.at(side));
}

void AddSum(const std::string& name, GradientSum sum, Outcome& outcome) {
  outcome.AddInteger(name + " g", sum.g);
  outcome.AddInteger(name + " h", sum.h);
}

void AddGradients(size_t output, const reference::Gradients& pairs, Grid grid, GradientSum sum,
                  Outcome& outcome) {
  const std::string name = Concat("output ", output);
  for (const GradientPair& pair : pairs) {
    outcome.AddFloat(name + " g", pair.g);
    outcome.AddFloat(name + " h", pair.h);
  }
  outcome.AddInteger("limbs", grid.limbs);
  outcome.AddInteger("g_exponent", grid.g_exponent);
  outcome.AddInteger("h_exponent", grid.h_exponent);
  AddSum("sum of", sum, outcome);
}

std::string HistogramName(size_t node, size_t column) {
  return Concat("node ", node, " column ", column);
}

void AddSplit(const NodeSplit& split, Outcome& outcome) {
  outcome.AddFloat("gain", split.candidate.gain);
  outcome.AddInteger("column", split.candidate.rule.column);
  outcome.AddInteger("boundary", split.candidate.rule.boundary);
  outcome.AddInteger("missing_left", split.candidate.rule.missing_left ? 1 : 0);
  AddSum("left", split.left, outcome);
  for (const BitWord word : split.right_codes) outcome.AddInteger("right_codes", word);
}

// The problem's own, and then each part of the formula at work.
std::array<SplitParams, 3> SplitParamsToTry(const Problem& problem) {
  SplitParams own = problem.params.tree.split;
  own.smoothing.rows_per_hessian = 0.5;
  return {own, SplitParams{0, 0, 0, 0, 1, 1000}, SplitParams{2.5F, 1.5F, 0.05F, 20, 1000, 1}};
}

}  // namespace

std::vector<GradientPair> GradientsIn(Workspace& workspace, size_t output) {
  const auto [g, h] = workspace.ReadGradients(output);
  std::vector<GradientPair> pairs(g.size());
  for (size_t row = 0; row < pairs.size(); ++row) pairs[row] = {g[row], h[row]};
  return pairs;
}

Outcome ExpectedGradients(const Problem& problem) {
  const auto outputs =
      reference::GradientsOf(problem.table, problem.params, ScatteredMargins(problem));
  Outcome outcome;
  for (size_t output = 0; output < outputs.size(); ++output) {
    const reference::Rounded rounded = reference::Round(outputs[output]);
    GradientSum sum{};
    for (const GradientSum& units : rounded.units) sum += units;
    AddGradients(output, outputs[output], rounded.grid, sum, outcome);
  }
  return outcome;
}

Outcome ActualGradients(const Trial& trial) {
  const Problem& problem = trial.problem();
  const reference::Margins margins = ScatteredMargins(problem);
  const auto workspace = trial.backend().Bin(trial.dataset(), problem.cuts, margins.size());
  for (size_t output = 0; output < margins.size(); ++output) {
    workspace->SetMargins(output, trial.Shuffle(margins[output]));
  }
  Model model;
  model.base_score.resize(margins.size());
  ObjectiveGradients(problem.params, trial.dataset(), trial.backend(), trial.context())
      .Compute(model, *workspace);
  Outcome outcome;
  for (size_t output = 0; output < margins.size(); ++output) {
    const Grid grid = ChooseGrid(workspace->CountExponents(output)).grid;
    AddGradients(output, trial.Unshuffle(GradientsIn(*workspace, output)), grid,
                 workspace->StartTree(output, grid, {}), outcome);
  }
  return outcome;
}

Outcome ExpectedHistograms(const Problem& problem) {
  const Top top(problem);
  Outcome outcome;
  for (size_t node = 0; node < kNodes; ++node) {
    for (size_t column = 0; column < top.cuts.columns(); ++column) {
      const std::string name = HistogramName(node, column);
      for (const GradientSum& sum :
           reference::HistogramOf(top.table, top.cuts, column, top.rounded, top.rows[node])) {
        AddSum(name, sum, outcome);
      }
    }
  }
  return outcome;
}

Outcome ActualHistograms(const Trial& trial) {
  const Top top(trial.problem());
  const auto workspace = WorkspaceFor(trial, top);
  const BinLayout& layout = workspace->layout();
  const BitSet no_columns(WordsFor(top.cuts.columns()));
  Outcome outcome;
  SearchTop(*workspace, top, {}, no_columns, [&](size_t node, HistogramId id, const NodeSplit&) {
    const std::vector<LimbSum> sums = workspace->ReadHistogram(id);
    for (size_t column = 0; column < top.cuts.columns(); ++column) {
      const std::string name = HistogramName(node, column);
      const ColumnBins bins = layout.columns[column];
      for (size_t slot = bins.first_slot; slot < bins.first_slot + bins.bins; ++slot) {
        AddSum(name, CombineLimbs(&sums[slot], layout.slots, top.rounded.grid.limbs), outcome);
      }
    }
  });
  return outcome;
}

Outcome ExpectedSplits(const Problem& problem) {
  const Top top(problem);
  Outcome outcome;
  for (const SplitParams& params : SplitParamsToTry(problem)) {
    for (const std::vector<size_t>& rows : top.rows) {
      AddSplit(reference::BestSplit(top.table, top.cuts, {{top.rounded}}, rows, params,
                                    {{WeightBounds()}, problem.params.constraints.directions}),
               outcome);
    }
  }
  return outcome;
}

Outcome ActualSplits(const Trial& trial) {
  const Top top(trial.problem());
  const auto workspace = WorkspaceFor(trial, top);
  Outcome outcome;
  for (const SplitParams& params : SplitParamsToTry(trial.problem())) {
    SearchTop(*workspace, top, params, {},
              [&](size_t, HistogramId, const NodeSplit& split) { AddSplit(split, outcome); });
  }
  return outcome;
}

// Rows of weight zero may go anywhere, so both sides leave them out.
Outcome ExpectedPartition(const Problem& problem) {
  const Top top(problem);
  Outcome outcome;
  for (size_t row = 0; row < top.table.rows(); ++row) {
    const size_t child = top.Side(0, row);
    const size_t leaf = 2 * child + top.Side(1 + child, row);
    const bool counts = top.table.Weight(row) > 0;
    outcome.AddInteger("leaf", counts ? leaf : 0);
    outcome.AddFloat("margin", counts ? top.margins[0][row] + kLeafValues[leaf] : 0);
  }
  return outcome;
}

Outcome ActualPartition(const Trial& trial) {
  const Top top(trial.problem());
  const auto workspace = WorkspaceFor(trial, top);
  workspace->StartTree(0, top.rounded.grid, {});
  const Range all{0, workspace->rows()};
  const std::array<Range, 2> children =
      Sides(all, workspace->SplitLevel({{top.AsParent(0, all)}}, {}).left_rows.front());
  const Level second{{top.AsParent(1, children[0]), top.AsParent(2, children[1])}};
  const std::vector<RowIndex> left_rows = workspace->SplitLevel(second, {}).left_rows;
  BinnedTree tree;
  tree.positions.resize(kNodes);
  for (uint32_t node = 0; node < kNodes; ++node) {
    const NodeSplit& split = top.splits[node];
    tree.nodes.push_back(
        {split.candidate.rule, 2 * node + 1, static_cast<uint32_t>(tree.right_codes.size())});
    tree.right_codes.insert(tree.right_codes.end(), split.right_codes.begin(),
                            split.right_codes.end());
  }
  const std::vector<RowIndex> order = workspace->ReadRowOrder(2);
  std::vector<int> leaf_of(order.size(), -1);
  for (int leaf = 0; leaf < std::ssize(kLeafValues); ++leaf) {
    const Range own = Sides(children[leaf / 2], left_rows[leaf / 2])[leaf % 2];
    tree.nodes.push_back({.value = kLeafValues[leaf]});
    tree.positions.push_back(own);
    for (size_t i = own.begin; i < own.end; ++i) leaf_of.at(order[i]) = leaf;
  }
  workspace->SetMargins(0, trial.Shuffle(top.margins[0]));
  workspace->AddTree(0, tree);
  leaf_of = trial.Unshuffle(leaf_of);
  const std::vector<float> margins = trial.Unshuffle(workspace->ReadMargins(0));
  Outcome outcome;
  for (size_t row = 0; row < top.table.rows(); ++row) {
    const bool counts = top.table.Weight(row) > 0;
    outcome.AddInteger("leaf", counts ? leaf_of[row] : 0);
    outcome.AddFloat("margin", counts ? margins[row] : 0);
  }
  return outcome;
}

}  // namespace reproboost
