#include "src/predict/matching_columns.h"

#include <algorithm>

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

}  // namespace reproboost
