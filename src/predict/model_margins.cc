#include "src/predict/model_margins.h"

#include "src/predict/flatten.h"
#include "src/predict/starting_margins.h"
#include "src/runtime/error.h"

namespace reproboost {

ModelMargins::ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
                           Backend& backend, const Context& context, Weights weights)
    : model_(model),
      context_(context),
      translator_(model.schema, dataset.schema()),
      start_(model, objective, dataset),
      values_(backend.LoadValues(dataset, model.outputs())) {
  start_.WriteTo(*values_);
  if (weights == Weights::kFixed) return;
  mixer_.emplace(
      model, start_, *values_, [this](const Tree& tree) { return Flatten(tree, translator_, 1); },
      context);
}

Margins& ModelMargins::Current(std::span<const size_t> dropped) {
  if (mixer_) {
    mixer_->Mix(dropped);
    return *values_;
  }
  if (is_torn_) Reject("an earlier evaluation failed or was interrupted; make a new evaluator");
  while (trees_run_ < model_.trees.size()) {
    context_.Poll();
    is_torn_ = true;
    std::vector<FlatTree> trees;
    for (; trees_run_ < model_.trees.size() && trees.size() < kTreesAtOnce; ++trees_run_) {
      const Tree& tree = model_.trees[trees_run_];
      trees.push_back(Flatten(tree, translator_, tree.weight));
    }
    values_->AddTrees(trees);
    is_torn_ = false;
  }
  return *values_;
}

}  // namespace reproboost
