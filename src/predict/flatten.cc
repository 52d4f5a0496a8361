#include "src/predict/flatten.h"

namespace reproboost {

FlatTree Flatten(const Tree& tree, const CategoryTranslator& translator) {
  FlatTree flat{tree.output, {}, {}};
  for (const TreeNode& node : tree.nodes) {
    flat.nodes.push_back(
        {node.left, node.right, node.feature, node.value, node.missing_left, false, {}});
  }
  for (const auto& [id, codes] : tree.right_categories) {
    FlatNode& node = flat.nodes[id];
    node.is_categorical = true;
    node.right_codes.begin = flat.codes.size();
    for (const CategoryCode code : translator.Translate(node.column, codes)) {
      flat.codes.push_back(static_cast<float>(code));
    }
    node.right_codes.end = flat.codes.size();
  }
  return flat;
}

}  // namespace reproboost
