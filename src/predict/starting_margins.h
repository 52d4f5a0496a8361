#pragma once

#include <span>
#include <vector>

#include "src/backend/margins.h"
#include "src/data/row_data.h"
#include "src/model/model.h"
#include "src/objective/objective.h"

namespace reproboost {

void RequireFittingBaseMargins(const Model& model, const RowData& data);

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

}  // namespace reproboost
