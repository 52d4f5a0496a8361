#include "src/predict/matching_columns.h"

#include <algorithm>
#include <functional>
#include <vector>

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

void RequireKnownCategories(const Schema& model, const Schema& data) {
  for (size_t column = 0; column < data.dictionaries.size(); ++column) {
    const std::vector<Category>& listed = data.dictionaries[column].values;
    const auto codes = FindCodes(listed, model.DictionaryOf(column).values);
    const auto unknown = std::ranges::find_if(codes, std::logical_not<>());
    if (unknown == codes.end()) continue;
    Reject(data.Describe(column), " lists the category ", Describe(listed[unknown - codes.begin()]),
           ", which the training data does not; list it there too");
  }
}

}  // namespace reproboost
