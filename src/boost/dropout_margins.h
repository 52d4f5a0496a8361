#pragma once

#include <optional>

#include "src/boost/tree_builder.h"
#include "src/predict/model_margins.h"
#include "src/predict/tree_mixer.h"

namespace reproboost {

// The training rows' margins under DART. Trees run on the bins, unless the model came with some
// whose thresholds are no cuts of this table.
class DropoutMargins {
 public:
  // The references must outlive it.
  DropoutMargins(const Model& model, const Objective& objective, const Dataset& dataset,
                 const StartingMargins& start, TreeBuilder& builder, Backend& backend,
                 const Context& context);
  DropoutMargins(const DropoutMargins&) = delete;
  DropoutMargins& operator=(const DropoutMargins&) = delete;

  // Gives the workspace the model's margins, less those trees.
  void Show(std::span<const size_t> dropped);

 private:
  std::optional<FlatTree> Binned(const Tree& tree) const;

  const Model& model_;
  TreeBuilder& builder_;
  CategoryTranslator translator_;
  std::optional<TreeMixer> on_bins_;  // One of these two.
  std::optional<ModelMargins> on_values_;
};

}  // namespace reproboost
