#include "src/boost/trainer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "src/boost/gradients.h"
#include "src/boost/model_margins.h"
#include "src/data/row_hash.h"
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
      ranks_(dataset.schema().Ranks(params_.feature_order)),
      recoder_(dataset.schema(), model_.schema) {
  // Both can fail, and should before the long work.
  std::vector<ColumnPolicy> policies = params_.constraints.Policies(ranks_);
  const StartingMargins start(model_, params_.objective, dataset);

  cuts_ = ComputeCuts(dataset, params_.max_bin, backend);
  workspace_ = backend.Bin(dataset, cuts_, model_.outputs());
  grower_ = std::make_unique<Grower>(*workspace_, cuts_, params_.constraints, std::move(policies),
                                     context);
  if (model_.trees.empty()) {
    start.WriteTo(*workspace_);
    return;
  }
  ModelMargins so_far(model_, params_.objective, dataset, backend, context);
  for (size_t output = 0; output < model_.outputs(); ++output) {
    workspace_->SetMargins(output, so_far.Current().ReadMargins(output));
  }
}

void Trainer::BoostRound() {
  Require(GradientSource::kObjective);
  ComputeGradients(params_.objective, dataset_, model_.outputs(), *workspace_);
  GrowRound();
}

void Trainer::BoostRound(std::span<const ArrayView> g, std::span<const ArrayView> h) {
  Require(GradientSource::kCaller);
  TakeGradients(g, h, dataset_, model_.outputs(), *workspace_);
  GrowRound();
}

Margins& Trainer::margins() {
  Require(source_);
  return *workspace_;
}

std::vector<SetHash> Trainer::ContentsOf(const Dataset& dataset) const {
  return WithRowData(backend_.HashFeatures(dataset, ranks_), dataset, context_);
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
  if (params_.tree.subsample < 1 && !std::exchange(has_row_keys_, true)) {
    workspace_->SetRowKeys(dataset_.ids().empty() ? KeysFromContent(ContentsOf(dataset_), context_)
                                                  : KeysFromIds(dataset_.ids()));
  }
  TreeParams tree_params = params_.tree;
  tree_params.eta /= static_cast<float>(params_.parallel_trees);
  std::vector<Tree> trees;
  for (size_t index = 0; index < model_.outputs() * params_.parallel_trees; ++index) {
    trees.push_back(
        grower_->Grow(index / params_.parallel_trees, tree_params, {model_.rounds(), index}));
    recoder_.Recode(trees.back());
  }
  std::ranges::move(trees, std::back_inserter(model_.trees));
  model_.round_starts.push_back(model_.trees.size());
  failed_ = false;
}

}  // namespace reproboost
