#include "src/tree/refit.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "src/model/unreachable_nodes.h"
#include "src/runtime/error.h"
#include "src/tree/leaf_values.h"

namespace reproboost {
namespace {

struct PlacedNode {
  int32_t id;
  size_t depth;
};

// Not by id: in a file from stock XGBoost, a child may have a lower one than its parent.
std::vector<PlacedNode> DeepestFirst(const Tree& tree) {
  std::vector<PlacedNode> order = {{0, 0}};
  for (size_t i = 0; i < order.size(); ++i) {
    const auto [id, depth] = order[i];
    const TreeNode& node = tree.nodes[id];
    if (!node.is_leaf())
      order.insert(order.end(), {{node.left, depth + 1}, {node.right, depth + 1}});
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::optional<std::vector<Updater>> ParseUpdaters(std::string_view text) {
  std::vector<Updater> updaters;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    std::string name(text.substr(start, end - start));
    std::erase(name, ' ');
    if (name != "refresh" && name != "prune") return std::nullopt;
    updaters.push_back(name == "refresh" ? Updater::kRefresh : Updater::kPrune);
    start = end + 1;
  }
  return updaters;
}

std::optional<UpdateParams> UpdateParams::Parse(Settings& settings,
                                                const Constraints& constraints) {
  const Setting type = settings.TakeOr("process_type", "default");
  const std::optional<Setting> given = settings.Take("updater");
  if (type.text == "default") {
    if (given) given->Require("left out, or come with process_type=update");
    return std::nullopt;
  }
  if (type.text != "update") type.Require("default or update");
  const auto updaters = given ? ParseUpdaters(given->text) : std::nullopt;
  if (!updaters)
    Reject("process_type=update needs the parameter 'updater': refresh, prune, or both");
  UpdateParams update{*updaters};
  if (std::ranges::count(update.updaters, Updater::kRefresh) == 0) return update;
  if (constraints.IsMonotone()) {
    Reject("the refresh updater cannot keep monotone_constraints, as in XGBoost; train anew, or ",
           "give them up with monotone_constraints='(0)'");
  }
  update.refreshes_leaves = settings.TakeOr("refresh_leaf", "1").Flag();
  return update;
}

ParamTexts UpdateParams::Texts() const {
  std::string names;
  for (const Updater updater : updaters) {
    names += Concat(names.empty() ? "" : ",", updater == Updater::kRefresh ? "refresh" : "prune");
  }
  ParamTexts texts = {{"process_type", "update"}, {"updater", names}};
  if (std::ranges::count(updaters, Updater::kRefresh) != 0) {
    texts.emplace_back("refresh_leaf", refreshes_leaves ? "1" : "0");
  }
  return texts;
}

void Refresh(Tree& tree, std::vector<GradientSum> sums, const Grid& grid, const TreeParams& params,
             bool refreshes_leaves, float carried) {
  std::vector<float> scores(sums.size());
  for (const auto [id, depth] : DeepestFirst(tree)) {
    TreeNode& node = tree.nodes[id];
    if (!node.is_leaf()) sums[id] = sums[node.left] + sums[node.right];
    const RealSum sum = grid.ToReal(sums[id]);
    node.hessian = static_cast<float>(sum.h);
    node.base_weight = params.split.Weight(sum);
    scores[id] = params.split.Score(sum, node.base_weight);
    if (!node.is_leaf()) {
      const float gain = (scores[node.left] + scores[node.right]) - scores[id];
      node.gain = std::isfinite(gain) ? gain : 0;
    } else if (refreshes_leaves) {
      SetLeafValue(node, params.eta);
      CarryInLeaf(node, carried);
    }
  }
}

void Prune(Tree& tree, const TreeParams& params, float carried) {
  for (const auto [id, depth] : DeepestFirst(tree)) {
    TreeNode& node = tree.nodes[id];
    if (node.is_leaf() || !params.Prunes(node.gain, depth + 1)) continue;
    TreeNode& left = tree.nodes[node.left];
    TreeNode& right = tree.nodes[node.right];
    if (!left.is_leaf() || !right.is_leaf()) continue;
    left.parent = right.parent = kNoNode;
    node = {.parent = node.parent, .hessian = node.hessian, .base_weight = node.base_weight};
    tree.right_categories.erase(id);
    SetLeafValue(node, params.eta);
    CarryInLeaf(node, carried);
  }
  DropUnreachable(tree);
}

}  // namespace reproboost
