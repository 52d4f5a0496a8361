#include "src/boost/model_margins.h"

#include <algorithm>

#include "src/runtime/error.h"

namespace reproboost {

// A column with no values lists no categories, and so has no kind to compare.
void RequireSameColumns(const Model& model, const Dataset& dataset) {
  RequireSameColumns(model.schema, dataset.schema(), [&](size_t column) {
    if (dataset.schema().DictionaryOf(column).empty()) {
      return dataset.census().column_entries[column] == 0;
    }
    const auto splits_on_it = [&](const Tree& tree) {
      return std::ranges::any_of(tree.nodes, [&](const TreeNode& node) {
        return !node.is_leaf() && node.feature == column;
      });
    };
    return model.schema.DictionaryOf(column).empty() &&
           std::ranges::none_of(model.trees, splits_on_it) && !model.trees.empty();
  });
}

StartingMargins::StartingMargins(const Model& model, const Objective& objective,
                                 const RowData& data)
    : data_(data) {
  for (const float score : model.base_score) intercepts_.push_back(objective.MarginOf(score));
  if (data.margin_columns() != 0 && data.margin_columns() != model.outputs()) {
    Reject("base_margin has ", data.margin_columns(), " column(s), but the model has ",
           model.outputs(), " output(s)");
  }
}

void StartingMargins::WriteTo(Margins& margins, std::span<const float> shifts) const {
  for (size_t output = 0; output < intercepts_.size(); ++output) {
    if (data_.margin_columns() != 0) {
      margins.SetMargins(output, data_.BaseMargins(output));
    } else {
      const float start =
          shifts.empty() ? intercepts_[output] : intercepts_[output] + shifts[output];
      margins.SetMargins(output, std::vector(data_.rows(), start));
    }
  }
}

ModelMargins::ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
                           Backend& backend, const Context& context)
    : model_(model), context_(context), recoder_(model.schema, dataset.schema()) {
  const StartingMargins start(model, objective, dataset);
  predictor_ = backend.Store(dataset, model.outputs());
  start.WriteTo(*predictor_);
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
    predictor_->AddTrees(trees);
    is_torn_ = false;
  }
  return *predictor_;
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
    for (const CategoryCode code : recoder_.Recode(node.column, codes)) {
      flat.codes.push_back(static_cast<float>(code));
    }
    node.right_codes.end = flat.codes.size();
  }
  return flat;
}

}  // namespace reproboost
