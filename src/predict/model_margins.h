#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "src/backend/backend.h"
#include "src/model/category_translator.h"
#include "src/model/model.h"
#include "src/objective/objective.h"

namespace reproboost {

// A growing model's margins on a dataset. Each tree is run once.
class ModelMargins {
 public:
  // The model, the dataset and the back end must outlive this.
  ModelMargins(const Model& model, const Objective& objective, const Dataset& dataset,
               Backend& backend, const Context& context);

  Margins& Current();

 private:
  const Model& model_;
  const Context& context_;
  CategoryTranslator translator_;
  std::unique_ptr<ValueTable> values_;
  size_t trees_run_ = 0;
  bool is_torn_ = false;  // Some rows have trees that others lack.
};

}  // namespace reproboost
