#include "src/predict/starting_margins.h"

#include "src/runtime/error.h"

namespace reproboost {

void RequireFittingBaseMargins(const Model& model, const RowData& data) {
  if (data.margin_columns() != 0 && data.margin_columns() != model.outputs()) {
    Reject("base_margin has ", data.margin_columns(), " column(s), but the model has ",
           model.outputs(), " output(s)");
  }
}

StartingMargins::StartingMargins(const Model& model, const Objective& objective,
                                 const RowData& data)
    : data_(data), intercepts_(objective.MarginsOf(model.base_score)) {
  RequireFittingBaseMargins(model, data);
}

void StartingMargins::WriteTo(Margins& margins, std::span<const float> shifts) const {
  for (size_t output = 0; output < intercepts_.size(); ++output) {
    if (data_.margin_columns() != 0) {
      margins.UseBaseMargins(output);
    } else {
      const float start =
          shifts.empty() ? intercepts_[output] : intercepts_[output] + shifts[output];
      margins.FillMargins(output, start);
    }
  }
}

}  // namespace reproboost
