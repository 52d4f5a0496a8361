#include "src/predict/model_margins.h"

#include "src/predict/starting_margins.h"
#include "src/runtime/error.h"

namespace reproboost {

ModelMargins::ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
                           Backend& backend, const Context& context)
    : model_(model), context_(context), translator_(model.schema, dataset.schema()) {
  const StartingMargins start(model, objective, dataset);
  values_ = backend.LoadValues(dataset, model.outputs());
  start.WriteTo(*values_);
}

Margins& ModelMargins::Current() {
  // Enough that a table on disk is read seldom, and few enough to stay in a cache.
  constexpr size_t kTreesAtOnce = 32;
  if (is_torn_) Reject("an earlier evaluation failed or was interrupted; make a new evaluator");
  while (trees_run_ < model_.trees.size()) {
    context_.Poll();
    is_torn_ = true;
    std::vector<FlatTree> trees;
    for (; trees_run_ < model_.trees.size() && trees.size() < kTreesAtOnce; ++trees_run_) {
      trees.push_back(Flatten(model_.trees[trees_run_]));
    }
    values_->AddTrees(trees);
    is_torn_ = false;
  }
  return *values_;
}

FlatTree ModelMargins::Flatten(const Tree& tree) const {
  FlatTree flat{tree.output, {}, {}};
  for (const TreeNode& node : tree.nodes) {
    flat.nodes.push_back(
        {node.left, node.right, node.feature, node.value, node.missing_left, false, {}});
  }
  for (const auto& [id, codes] : tree.right_categories) {
    FlatNode& node = flat.nodes[id];
    node.is_categorical = true;
    node.right_codes.begin = flat.codes.size();
    for (const CategoryCode code : translator_.Translate(node.column, codes)) {
      flat.codes.push_back(static_cast<float>(code));
    }
    node.right_codes.end = flat.codes.size();
  }
  return flat;
}

}  // namespace reproboost
