#include "src/boost/tree_refitter.h"

#include <array>
#include <string>
#include <utility>

#include "src/predict/flatten.h"
#include "src/runtime/error.h"

namespace reproboost {
namespace {

std::vector<Tree> TakeTrees(Model& model) {
  for (const Tree& tree : model.trees) {
    if (tree.weight == 1 && !tree.has_vector_leaves()) continue;
    Fail(ErrorKind::kUnsupported, "the model to update has ",
         tree.weight != 1 ? "DART weights" : "vector leaves",
         ", which refresh and prune cannot fit anew, in XGBoost either");
  }
  const size_t per_round = model.outputs() * model.parallel_trees;
  bool is_regular = model.trees.size() == model.rounds() * per_round;
  for (size_t index = 0; index < model.trees.size(); ++index) {
    is_regular &= model.trees[index].output == index % per_round / model.parallel_trees;
  }
  if (!is_regular)
    Reject("the model to update does not have ", per_round, " tree(s) in each round");
  model.position_bias = {};
  model.round_starts = {0};
  for (const std::string_view name : kEarlyStoppingAttributes) {
    model.attributes.erase(std::string(name));
  }
  return std::exchange(model.trees, {});
}

}  // namespace

TreeRefitter::TreeRefitter(Model& model, UpdateParams update, const Dataset& dataset,
                           Backend& backend, const Context& context)
    : update_(std::move(update)),
      workers_(dataset.workers()),
      rounds_(model.rounds()),
      trees_(TakeTrees(model)),
      translator_(model.schema, dataset.schema()),
      values_(backend.LoadValues(dataset, model.outputs())),
      grids_(*values_, workers_, context) {}

void TreeRefitter::RequireRound(size_t round) const {
  if (round < rounds_) return;
  Reject("the model to update has only ", rounds_, " round(s); lower num_boost_round to that");
}

Tree TreeRefitter::RefitNext(const TreeParams& params, float carried) {
  Tree tree = std::move(trees_.at(next_++));
  for (const Updater updater : update_.updaters) {
    updater == Updater::kRefresh ? RefreshOnRows(tree, params, carried)
                                 : Prune(tree, params, carried);
  }
  values_->AddTrees(std::array{Flatten(tree, translator_, 1)});
  return tree;
}

void TreeRefitter::RefreshOnRows(Tree& tree, const TreeParams& params, float carried) {
  const Grid grid = grids_.Choose(tree.output);
  std::vector<LimbSum> limbs = values_->SumByLeaf(Flatten(tree, translator_, 1), grid);
  workers_.SumEach(std::span(limbs));
  std::vector<GradientSum> sums(tree.nodes.size());
  for (size_t id = 0; id < sums.size(); ++id) {
    sums[id] = CombineLimbs(&limbs[id], sums.size(), grid.limbs);
  }
  Refresh(tree, std::move(sums), grid, params, update_.refreshes_leaves, carried);
}

}  // namespace reproboost
