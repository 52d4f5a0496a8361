#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/boost/recoder.h"
#include "src/model/model.h"
#include "src/objective/objective.h"

namespace reproboost {

// Throws unless the model can be run on the dataset.
void RequireSameColumns(const Model& model, const Dataset& dataset);

// Where a dataset's margins start: at its base margins, or else at the model's intercepts as the
// file stores them, so that a saved model tells the whole story.
class StartingMargins {
 public:
  // Throws if they do not fit the model. The data must outlive this.
  StartingMargins(const Model& model, const Objective& objective, const RowData& data);
  // `shifts` is empty, or has one to add to each intercept.
  void WriteTo(Margins& margins, std::span<const float> shifts = {}) const;

 private:
  const RowData& data_;
  std::vector<float> intercepts_;
};

// A growing model's margins on a dataset. Each tree is run once.
class ModelMargins {
 public:
  // The model, the dataset and the back end must outlive this.
  ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
               Backend& backend, const Context& context);

  Margins& Current();

 private:
  FlatTree Flatten(const Tree& tree) const;

  const Model& model_;
  const Context& context_;
  Recoder recoder_;
  std::unique_ptr<Predictor> predictor_;
  size_t trees_run_ = 0;
  bool is_torn_ = false;  // Some rows have trees that others lack.
};

}  // namespace reproboost
