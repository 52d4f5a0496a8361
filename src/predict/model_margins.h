#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <optional>
#include "src/backend/backend.h"
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/objective/objective.h"
#include "src/predict/starting_margins.h"
#include "src/predict/tree_mixer.h"

namespace reproboost {

// A growing model's margins on a dataset. Each tree is run once, unless its weight changes.
class ModelMargins {
 public:
  enum class Weights { kFixed, kChanging };

  // The model, the dataset and the back end must outlive this.
  ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
               Backend& backend, const Context& context, Weights weights = Weights::kFixed);
  ModelMargins(const ModelMargins&) = delete;
  ModelMargins& operator=(const ModelMargins&) = delete;

  // Trees can be left out only if their weights are changing.
  Margins& Current(std::span<const size_t> dropped = {});

 private:
  const Model& model_;
  const Context& context_;
  CategoryTranslator translator_;
  StartingMargins start_;
  std::unique_ptr<ValueTable> values_;
  std::optional<TreeMixer> mixer_;
  size_t trees_run_ = 0;
  bool is_torn_ = false;  // Some rows have trees that others lack.
};

}  // namespace reproboost
