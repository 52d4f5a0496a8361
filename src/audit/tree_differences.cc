#include "src/audit/tree_differences.h"

#include <algorithm>
#include <utility>

#include "src/model/canonical_node.h"
#include "src/model/run_differences.h"
#include "src/runtime/error.h"
#include "src/runtime/number_text.h"
#include "src/runtime/settings.h"

namespace reproboost {
namespace {

// With `other`, those that it lacks come first, so that the difference shows.
std::string CategoriesText(std::vector<Category> own, const std::vector<Category>& other) {
  constexpr size_t kShown = 12;
  std::ranges::stable_partition(
      own, [&](const Category& category) { return !std::ranges::binary_search(other, category); });
  std::string text;
  for (size_t i = 0; i < std::min(own.size(), kShown); ++i) {
    text += (i == 0 ? "" : ", ") + Describe(own[i]);
  }
  return own.size() <= kShown ? text : Concat(text, " and ", own.size() - kShown, " more");
}

class Side {
 public:
  explicit Side(const Model& model) : model_(model), nodes_(model) {}

  const Tree& tree(size_t index) const { return model_.trees[index]; }
  CanonicalNode At(size_t index, int32_t id) const { return nodes_.At(tree(index), id); }

  std::string Text(size_t index, int32_t id, const CanonicalNode& other) const {
    const CanonicalNode node = At(index, id);
    if (node.kind == CanonicalNode::kLeaf) return "leaf " + FloatsText(node.values);
    const std::string rule =
        node.kind == CanonicalNode::kNumericSplit
            ? Concat(" < ", FloatsText(node.values), " goes left")
            : Concat(" in {", CategoriesText(node.categories, other.categories), "} goes right");
    const bool moved = other.kind != CanonicalNode::kLeaf && other.rank != node.rank;
    const bool has_names = !model_.schema.names.empty();
    return Concat(model_.schema.Describe(tree(index).nodes[id].feature),
                  moved && has_names ? Concat(" (rank ", node.rank, ")") : "", rule,
                  ", missing goes ", node.missing_left ? "left" : "right");
  }

 private:
  const Model& model_;
  CanonicalNodes nodes_;
};

std::string PathTo(const Tree& tree, int32_t id) {
  std::vector<std::string_view> turns;
  for (; id != 0; id = tree.nodes[id].parent) {
    turns.emplace_back(tree.nodes[tree.nodes[id].parent].left == id ? "left" : "right");
  }
  std::ranges::reverse(turns);
  return Listed(turns);
}

// Returns how many nodes are equal, and below equal ones only.
size_t CompareTree(const Side& first, const Side& second, size_t index, size_t round,
                   std::optional<NodeDifference>& found) {
  const Tree& own = first.tree(index);
  const Tree& other = second.tree(index);
  if (own.output != other.output || !HaveSameBits({&own.weight, 1}, {&other.weight, 1})) {
    const auto text = [](const Tree& tree) {
      return Concat("a tree of weight ", FloatText(tree.weight), " for output ", tree.output);
    };
    if (!found) found = {index, round, 0, "", text(own), text(other)};
    return 0;
  }
  size_t equal = 0;
  std::vector<std::pair<int32_t, int32_t>> queue = {{0, 0}};
  for (size_t next = 0; next < queue.size(); ++next) {
    const auto [id, other_id] = queue[next];
    const CanonicalNode node = first.At(index, id);
    const CanonicalNode other_node = second.At(index, other_id);
    if (node != other_node) {
      if (found) continue;
      found = {index,
               round,
               id,
               PathTo(own, id),
               first.Text(index, id, other_node),
               second.Text(index, other_id, node)};
      continue;
    }
    ++equal;
    if (node.kind == CanonicalNode::kLeaf) continue;
    queue.emplace_back(own.nodes[id].left, other.nodes[other_id].left);
    queue.emplace_back(own.nodes[id].right, other.nodes[other_id].right);
  }
  return equal;
}

}  // namespace

TreeDifferences CompareTrees(const Model& first, const Model& second) {
  const Side own(first);
  const Side other(second);
  TreeDifferences found;
  for (size_t round = 0; round < first.rounds(); ++round) {
    const size_t end = std::min(first.round_starts[round + 1], second.trees.size());
    size_t nodes = 0;
    size_t equal = 0;
    for (size_t index = first.round_starts[round]; index < end; ++index) {
      nodes += first.trees[index].nodes.size() + second.trees[index].nodes.size();
      equal += 2 * CompareTree(own, other, index, round, found.first);
    }
    if (nodes == 0) continue;
    found.share_by_round.push_back(static_cast<double>(nodes - equal) / static_cast<double>(nodes));
  }
  return found;
}

}  // namespace reproboost
