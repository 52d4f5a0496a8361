#include "src/predict/flatten.h"
#include <algorithm>
#include <utility>

namespace reproboost {

FlatTree Flatten(const Tree& tree, const CategoryTranslator& translator, float weight) {
  FlatTree flat{tree.output, {}, {}};
  flat.nodes.reserve(tree.nodes.size());
  for (const TreeNode& node : tree.nodes) {
    flat.nodes.push_back({node.left,
                          node.right,
                          node.feature,
                          node.is_leaf() ? node.value * weight : node.value,
                          node.missing_left,
                          false,
                          {}});
  }
  for (const auto& [id, leaf] : tree.leaf_vectors) {
    flat.output = 0;
    flat.width = leaf.size();
    flat.vectors.resize(tree.nodes.size() * flat.width);
    std::ranges::transform(leaf, &flat.vectors[id * flat.width],
                           [=](float value) { return value * weight; });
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

std::optional<FlatTree> OnBins(FlatTree tree, const Cuts& cuts) {
  const std::vector<float> codes = std::exchange(tree.codes, {});
  for (FlatNode& node : tree.nodes) {
    if (node.left < 0) continue;
    if (node.is_categorical != cuts.is_categorical[node.column]) return std::nullopt;
    const std::span<const float> own = cuts.Of(node.column);
    const auto bin_of = [&](float cut) {
      const auto found = std::ranges::lower_bound(own, cut);
      return found != own.end() && *found == cut
                 ? std::optional(static_cast<float>(found - own.begin()))
                 : std::nullopt;
    };
    const Range listed = std::exchange(node.right_codes, {tree.codes.size(), tree.codes.size()});
    for (const float code : std::span(codes).subspan(listed.begin, listed.size())) {
      if (const auto bin = bin_of(code)) tree.codes.push_back(*bin);
    }
    node.right_codes.end = tree.codes.size();
    if (node.is_categorical) continue;

    // The bins up to that of a cut lie below it, but for a last cut that FLT_MAX has reached.
    const std::optional<float> bin = bin_of(node.value);
    const bool is_below_all = node.value <= cuts.min_values[node.column];
    const bool is_reached = node.value == own.back() && cuts.max_values[node.column] >= node.value;
    if (!is_below_all && (!bin || is_reached)) return std::nullopt;
    node.value = is_below_all ? 0 : bin.value_or(0) + 1;
  }
  return tree;
}

}  // namespace reproboost
