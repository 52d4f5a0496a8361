#include <algorithm>
#include <utility>

#include "src/conformance/reference/reference.h"
#include "src/numeric/elementary.h"

namespace reproboost::reference {
namespace {

// Moves the intercept to where version 2 stores it, and returns the margin that it has lost.
float BoundIntercept(std::string_view objective, bool is_fitted, float& score) {
  if (objective == "binary:logistic" || objective == "reg:logistic") {
    score = std::min(std::max(score, 1e-6F), 1.0F - 1e-6F);
  }
  if ((objective != "count:poisson" && objective != "reg:tweedie") || score >= 1e-6F) return -0.0F;
  const float wanted = std::exchange(score, 1e-6F);
  if (wanted > 0) return Log(wanted) - Log(score);
  return is_fitted ? -128 - Log(score) : -0.0F;
}

class OneRound {
 public:
  OneRound(const Table& table, const Cuts& cuts, const Params& params, size_t round,
           std::vector<Gradients> gradients)
      : table_(table),
        cuts_(cuts),
        params_(params),
        round_(round),
        gradients_(std::move(gradients)),
        has_vectors_(params.has_vector_leaves && gradients_.size() > 1),
        keys_(params.tree.subsample < 1 ? KeysOf(table, params.objective.IsUnbiased())
                                        : std::vector<uint64_t>()) {}

  size_t trees() const { return (has_vectors_ ? 1 : gradients_.size()) * params_.parallel_trees; }

  Tree Grow(size_t index, float carried) const {
    const auto output = static_cast<uint32_t>(index / params_.parallel_trees);
    const Draws draws(params_.tree, round_, index);
    std::vector<Gradients> for_splits =
        has_vectors_ ? gradients_ : std::vector(1, gradients_[output]);
    std::vector<Gradients> for_values;
    const auto components =
        static_cast<size_t>(params_.projection_ratio * static_cast<float>(for_splits.size()));
    if (components < for_splits.size()) {
      for_values = std::exchange(for_splits,
                                 Draws(params_.tree, round_, 0).Projected(gradients_, components));
    }
    if (params_.samples_by_gradient && !keys_.empty()) {
      const std::vector<float> factors = draws.Factors(table_, keys_, for_splits);
      Rescale(for_splits, factors);
      Rescale(for_values, factors);
    }
    int limbs = 1;
    for (const Gradients& own : for_splits) limbs = std::max(limbs, Round(own).grid.limbs);
    Tree tree = GrowTree(table_, cuts_, LessonOf(for_splits, limbs, draws),
                         LessonOf(for_values, 1, draws), params_, draws, carried);
    tree.output = output;
    return tree;
  }

 private:
  static void Rescale(std::vector<Gradients>& outputs, const std::vector<float>& factors) {
    for (Gradients& pairs : outputs) {
      for (size_t row = 0; row < pairs.size(); ++row)
        pairs[row] = {pairs[row].g * factors[row], pairs[row].h * factors[row]};
    }
  }

  Lesson LessonOf(const std::vector<Gradients>& outputs, int fewest_limbs,
                  const Draws& draws) const {
    const std::vector<bool> kept =
        params_.samples_by_gradient ? std::vector<bool>() : draws.KeptRows(keys_);
    Lesson lesson{{}, has_vectors_};
    for (const Gradients& pairs : outputs) {
      Rounded& rounded = lesson.outputs.emplace_back(Round(pairs, fewest_limbs));
      for (size_t row = 0; row < kept.size(); ++row) {
        if (!kept[row]) rounded.units[row] = {};
      }
    }
    return lesson;
  }

  const Table& table_;
  const Cuts& cuts_;
  const Params& params_;
  size_t round_;
  std::vector<Gradients> gradients_;
  bool has_vectors_;
  std::vector<uint64_t> keys_;  // Empty unless rows are sampled.
};

}  // namespace

// It carries an intercept neither in vector leaves nor under DART.
Model Train(const Table& table, const Params& params, size_t rounds) {
  const Objective& objective = params.objective;
  Model model;
  model.objective = objective.name;
  model.classes = objective.classes;
  model.parallel_trees = params.parallel_trees;
  model.schema = {table.columns.size(), {}, table.FeatureTypes()};
  model.base_score = params.base_score.empty() ? BaseScoreOf(table, params) : params.base_score;
  model.base_score.resize(objective.Outputs(1), model.base_score.front());

  const Cuts cuts = CutsOf(table, params.max_bin);
  const float carried =
      params.algorithm.version >= 2
          ? BoundIntercept(objective.name, params.base_score.empty(), model.base_score.front())
          : -0.0F;
  const DropoutParams dropout = params.dropout.value_or(DropoutParams());
  for (size_t number = 0; number < rounds; ++number) {
    const std::set<size_t> dropped = Draws(params.tree, number, 0).Dropped(dropout, model.trees);
    Margins margins = Predict(table, params, model, dropped);
    for (float& margin : margins.front()) margin += number == 0 ? carried : -0.0F;
    const OneRound round(table, cuts, params, number,
                         GradientsOf(table, params, margins, number, model.position_bias));

    const double shares = dropout.normalizes_as_forest ? 1 : static_cast<double>(dropped.size());
    for (const size_t index : dropped)
      model.trees[index].weight *= static_cast<float>(shares / (shares + params.tree.eta));
    for (size_t index = 0; index < round.trees(); ++index) {
      model.trees.push_back(round.Grow(index, model.trees.empty() ? carried : -0.0F));
      if (!dropped.empty())
        model.trees.back().weight = static_cast<float>(1 / (shares + params.tree.eta));
    }
    model.round_starts.push_back(model.trees.size());
  }
  return model;
}

}  // namespace reproboost::reference
