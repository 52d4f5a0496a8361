#include "src/conformance/stages/table_stages.h"

#include "src/boost/evaluator.h"
#include "src/boost/trainer.h"
#include "src/conformance/reference/reference.h"
#include "src/model/digest.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

Outcome Describe(const Cuts& cuts) {
  Outcome outcome;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::string name = Concat("cuts of column ", column);
    for (const float cut : cuts.Of(column)) outcome.AddFloat(name, cut);
    outcome.AddFloat("minima", cuts.min_values[column]);
    outcome.AddFloat("maxima", cuts.max_values[column]);
    outcome.AddInteger("has_missing", cuts.has_missing[column] ? 1 : 0);
  }
  outcome.AddInteger("row_stride", cuts.row_stride);
  return outcome;
}

std::string BinsName(size_t column) { return Concat("bins of column ", column); }

// Refresh and prune take neither.
Params WithoutVectorsOrDropout(Params params) {
  params.has_vector_leaves = false;
  params.projection_ratio = 1;
  params.dropout.reset();
  return params;
}

// Far enough from the problem's that every leaf changes, and splits go for both reasons.
Params ParamsOfUpdate(const Problem& problem) {
  Params params = WithoutVectorsOrDropout(problem.params);
  params.update = UpdateParams{{Updater::kRefresh, Updater::kPrune}};
  params.constraints = {};
  params.tree.eta = 0.45F;
  params.tree.split.lambda = 2.5F;
  params.tree.max_depth = 4;
  params.tree.gamma = problem.ReferenceModel().trees.back().nodes.front().gain / 16;
  return params;
}

// The reference does not move a tiny intercept into the leaves of an update.
Model ModelToUpdate(const Problem& problem) {
  Model model =
      problem.params.has_vector_leaves || problem.params.dropout
          ? reference::Train(problem.table, WithoutVectorsOrDropout(problem.params), problem.rounds)
          : problem.ReferenceModel();
  if (problem.params.objective.link == Link::kExp) model.base_score = {0.5F};
  return model;
}

// The reference finds those that compare rows in plainer arithmetic, which agrees as a float.
void AddScore(const Metric& metric, double score, Outcome& outcome) {
  std::holds_alternative<TermKind>(metric.measure)
      ? outcome.AddDouble(metric.name, score)
      : outcome.AddFloat(metric.name, static_cast<float>(score));
}

}  // namespace

Outcome Describe(const Model& model) {
  Outcome outcome;
  for (const float score : model.base_score) outcome.AddFloat("base_score", score);
  for (size_t index = 0; index < model.trees.size(); ++index) {
    const std::string tree = Concat("tree ", index, " ");
    outcome.AddInteger("outputs of trees", model.trees[index].output);
    for (const TreeNode& node : model.trees[index].nodes) {
      outcome.AddInteger(tree + "feature", node.feature);
      outcome.AddFloat(tree + "value", node.value);
      outcome.AddInteger(tree + "missing_left", node.missing_left ? 1 : 0);
      outcome.AddInteger(tree + "left", node.left);
      outcome.AddInteger(tree + "right", node.right);
      outcome.AddInteger(tree + "parent", node.parent);
      outcome.AddFloat(tree + "gain", node.gain);
      outcome.AddFloat(tree + "hessian", node.hessian);
      outcome.AddFloat(tree + "base_weight", node.base_weight);
    }
    for (const float weight : model.trees[index].base_vectors)
      outcome.AddFloat(tree + "base vectors", weight);
    for (const auto& [id, codes] : model.trees[index].right_categories) {
      for (const CategoryCode code : codes)
        outcome.AddInteger(Concat(tree, "node ", id, " categories"), code);
    }
  }
  for (const std::vector<float>& side : model.position_bias) {
    for (const float bias : side) outcome.AddFloat("position bias", bias);
  }
  for (const char digit : Digest(model)) outcome.AddInteger("digest", digit);
  return outcome;
}

std::string ModelDigestOf(const Outcome& outcome) {
  const std::vector<double> digits = outcome.Values("digest");
  return {digits.begin(), digits.end()};
}

Outcome ExpectedCuts(const Problem& problem) { return Describe(problem.cuts); }

Outcome ActualCuts(const Trial& trial) {
  return Describe(ComputeCuts(trial.dataset(), trial.problem().params.max_bin, trial.backend()));
}

Outcome ExpectedBins(const Problem& problem) {
  const Table& table = problem.table;
  const Cuts& cuts = problem.cuts;
  Outcome outcome;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::string name = BinsName(column);
    for (size_t row = 0; row < table.rows(); ++row) {
      outcome.AddInteger(name, reference::BinOf(table, cuts, column, row));
    }
  }
  return outcome;
}

Outcome ActualBins(const Trial& trial) {
  const Table& table = trial.problem().table;
  const Cuts& cuts = trial.problem().cuts;
  const auto workspace = trial.backend().Bin(trial.dataset(), cuts, 1);
  Outcome outcome;
  for (size_t column = 0; column < cuts.columns(); ++column) {
    const std::string name = BinsName(column);
    const std::vector<BinIndex> codes = trial.Unshuffle(workspace->ReadCodes(column));
    for (size_t row = 0; row < table.rows(); ++row) {
      const bool has_bin = table.Weight(row) > 0 && codes[row] != cuts.Of(column).size();
      outcome.AddInteger(name, has_bin ? int64_t{codes[row]} : reference::kNoBin);
    }
  }
  return outcome;
}

Model Train(const Trial& trial) {
  Trainer trainer(trial.problem().params, trial.dataset(), trial.backend(), trial.context());
  for (size_t round = 0; round < trial.problem().rounds; ++round) trainer.BoostRound();
  return trainer.model();
}

Outcome ExpectedModel(const Problem& problem) { return Describe(problem.ReferenceModel()); }

Outcome ActualModel(const Trial& trial) { return Describe(Train(trial)); }

Outcome ExpectedUpdate(const Problem& problem) {
  return Describe(
      reference::RefreshAndPrune(problem.table, ParamsOfUpdate(problem), ModelToUpdate(problem)));
}

Outcome ActualUpdate(const Trial& trial) {
  Params params = ParamsOfUpdate(trial.problem());
  params.base_score.clear();
  Trainer trainer(params, trial.dataset(), trial.backend(), trial.context(),
                  GradientSource::kObjective, ModelToUpdate(trial.problem()));
  for (size_t round = 0; round < trial.problem().rounds; ++round) trainer.BoostRound();
  return Describe(trainer.model());
}

Outcome ExpectedEvaluation(const Problem& problem) {
  const Params& params = problem.params;
  const reference::Margins margins =
      reference::Predict(problem.table, params, problem.ReferenceModel());
  Outcome outcome;
  for (const std::vector<float>& output : margins) {
    for (const float margin : output) outcome.AddFloat("margins", margin);
  }
  for (const Metric& metric : params.metrics) {
    AddScore(metric, reference::Score(problem.table, params.objective, metric, margins), outcome);
  }
  return outcome;
}

// The reference's model is resumed, which runs it on the raw values.
Outcome ActualEvaluation(const Trial& trial) {
  const Params& params = trial.problem().params;
  Trainer trainer(params, trial.dataset(), trial.backend(), trial.context(),
                  GradientSource::kObjective, trial.problem().ReferenceModel());
  Evaluator evaluator(trainer, trial.dataset());
  const std::vector<float> margins = evaluator.ReadMargins();
  const auto rows = static_cast<ptrdiff_t>(trial.dataset().rows());
  Outcome outcome;
  for (auto first = margins.begin(); first != margins.end(); first += rows) {
    for (const float margin : trial.Unshuffle(std::vector(first, first + rows)))
      outcome.AddFloat("margins", margin);
  }
  for (size_t index = 0; const double score : evaluator.Scores())
    AddScore(params.metrics[index++], score, outcome);
  return outcome;
}

}  // namespace reproboost
