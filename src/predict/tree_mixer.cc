#include "src/predict/tree_mixer.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "src/predict/flatten.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

double LargestLeaf(const Tree& tree) {
  double largest = 0;
  const auto take = [&](float value) {
    largest = std::isnan(value) ? INFINITY : std::max<double>(largest, std::abs(value));
  };
  for (const TreeNode& node : tree.nodes) {
    if (node.is_leaf() && !tree.has_vector_leaves()) take(node.value);
  }
  for (const auto& [id, leaf] : tree.leaf_vectors) std::ranges::for_each(leaf, take);
  return largest;
}

}  // namespace

TreeMixer::TreeMixer(const Model& model, const StartingMargins& start, GradientMargins& rows,
                     FlatTreeOf flatten, const Context& context)
    : model_(model), start_(start), rows_(rows), flatten_(std::move(flatten)), context_(context) {}

void TreeMixer::Mix(std::span<const size_t> dropped) {
  if (exponent_ && weights_.size() == model_.trees.size() && std::ranges::equal(dropped, dropped_))
    return;
  const int exponent = ChooseExponent();
  bool restarts = std::exchange(exponent_, std::nullopt) != exponent;
  if (restarts) std::ranges::fill(weights_, 0);

  std::vector<MixedTree> trees;
  const auto run = [&] {
    context_.Poll();
    rows_.MixTrees(std::exchange(trees, {}), std::exchange(restarts, false));
  };
  for (size_t index = 0; index < weights_.size(); ++index) {
    const bool is_dropped = std::ranges::binary_search(dropped, index);
    if (!is_dropped && weights_[index] == model_.trees[index].weight) continue;
    trees.push_back(Changed(index, is_dropped, exponent));
    weights_[index] = model_.trees[index].weight;
    if (trees.size() == kTreesAtOnce) run();
  }
  if (restarts || !trees.empty()) run();
  start_.WriteTo(rows_);
  rows_.AddMix(exponent);
  exponent_ = exponent;
  dropped_.assign(dropped.begin(), dropped.end());
}

int TreeMixer::ChooseExponent() {
  constexpr int kStep = 8;
  for (const Tree& tree : std::span(model_.trees).subspan(weights_.size())) {
    // A weight only ever shrinks.
    bound_ += LargestLeaf(tree) * std::max(std::abs(tree.weight), 1.0F);
    weights_.push_back(0);
  }
  if (!(bound_ <= FLT_MAX)) Reject("the sum of the trees' largest leaves overflows float32");
  int above = 0;
  std::frexp(bound_, &above);
  return (above + 256 + kStep - 1) / kStep * kStep - 256 - 60;
}

MixedTree TreeMixer::Changed(size_t index, bool is_dropped, int exponent) const {
  MixedTree mixed{flatten_(model_.trees[index]), {}};
  const FlatTree& tree = mixed.tree;
  const auto units = [=](float leaf, float weight) {
    return static_cast<int64_t>(RoundToUnits(leaf * weight, exponent));
  };
  mixed.units.resize(tree.nodes.size() * tree.width);
  for (size_t i = 0; i < mixed.units.size(); ++i) {
    if (tree.nodes[i / tree.width].left >= 0) continue;
    const float leaf = tree.width == 1 ? tree.nodes[i].value : tree.vectors[i];
    const int64_t now = units(leaf, model_.trees[index].weight);
    mixed.units[i] = {now - units(leaf, weights_[index]), is_dropped ? now : 0};
  }
  return mixed;
}

}  // namespace reproboost
