#include "src/boost/dropout_margins.h"

#include <algorithm>

#include "src/predict/flatten.h"
#include "src/predict/predictions.h"

namespace reproboost {

DropoutMargins::DropoutMargins(const Model& model, const Objective& objective,
                               const Dataset& dataset, const StartingMargins& start,
                               TreeBuilder& builder, Backend& backend, const Context& context)
    : model_(model), builder_(builder), translator_(model.schema, dataset.schema()) {
  if (std::ranges::all_of(model.trees,
                          [&](const Tree& tree) { return Binned(tree).has_value(); })) {
    on_bins_.emplace(
        model, start, builder.workspace(),
        [this](const Tree& tree) { return Binned(tree).value(); }, context);
  } else {
    on_values_.emplace(model, objective, dataset, backend, context,
                       ModelMargins::Weights::kChanging);
  }
}

void DropoutMargins::Show(std::span<const size_t> dropped) {
  if (on_bins_) on_bins_->Mix(dropped);
  if (on_values_) CopyMargins(on_values_->Current(dropped), builder_.workspace(), model_.outputs());
}

std::optional<FlatTree> DropoutMargins::Binned(const Tree& tree) const {
  return OnBins(Flatten(tree, translator_, 1), builder_.cuts());
}

}  // namespace reproboost
