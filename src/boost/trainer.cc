#include "src/boost/trainer.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "src/boost/gradients.h"
#include "src/runtime/error.h"

namespace reproboost {
Trainer::Trainer(Params params, const Dataset& dataset, Backend& backend, const Context& context,
                 GradientSource source, std::optional<Model> earlier)
    : params_(std::move(params)),
      dataset_(dataset),
      backend_(backend),
      context_(context),
      source_(source),
      model_(earlier ? ResumedModel(*std::move(earlier), params_, dataset, source)
                     : NewModel(params_, dataset, source)),
      start_(model_, params_.objective, dataset),
      recoder_(dataset.schema(), model_.schema),
      builder_(params_, dataset, model_.outputs(), backend, context) {
  if (model_.trees.empty()) {
    start_.WriteTo(builder_.workspace());
    return;
  }
  ModelMargins so_far(model_, params_.objective, dataset, backend, context);
  for (size_t output = 0; output < model_.outputs(); ++output) {
    builder_.workspace().SetMargins(output, so_far.Current().ReadMargins(output));
  }
}

void Trainer::BoostRound() {
  Require(GradientSource::kObjective);
  ComputeGradients(params_.objective, dataset_, model_.outputs(), builder_.workspace());
  GrowRound();
}

void Trainer::BoostRound(std::span<const ArrayView> g, std::span<const ArrayView> h) {
  Require(GradientSource::kCaller);
  TakeGradients(g, h, dataset_, model_.outputs(), builder_.workspace());
  GrowRound();
}

Margins& Trainer::margins() {
  Require(source_);
  return builder_.workspace();
}

void Trainer::Require(GradientSource source) const {
  if (failed_) Reject("an earlier round failed; start a new training");
  if (source != source_) {
    Reject("the trainer was made ", source_ == GradientSource::kCaller ? "for" : "without",
           " a custom objective");
  }
}

void Trainer::GrowRound() {
  failed_ = true;
  TreeParams tree_params = params_.tree;
  tree_params.eta /= static_cast<float>(params_.parallel_trees);
  std::vector<Tree> trees;
  for (size_t index = 0; index < model_.outputs() * params_.parallel_trees; ++index) {
    const size_t output = index / params_.parallel_trees;
    GrownTree grown = builder_.Grow(output, tree_params, {model_.rounds(), index});
    builder_.workspace().AddLeaves(output, grown.leaves);
    trees.push_back(std::move(grown.tree));
    recoder_.Recode(trees.back());
  }
  std::ranges::move(trees, std::back_inserter(model_.trees));
  model_.round_starts.push_back(model_.trees.size());
  failed_ = false;
}

}  // namespace reproboost
