#include "src/objective/targets.h"

#include "src/numeric/exact_sum.h"
#include "src/runtime/number_text.h"

namespace reproboost {

double Targets::TotalWeight() const {
  if (weights.empty()) return static_cast<double>(labels.size());
  ExactSum total;
  for (const float weight : weights) total.Add(weight);
  return total.Round();
}

float Targets::MeanLabel() const {
  // The product of two floats is exact in a double.
  ExactSum total;
  for (size_t row = 0; row < labels.size(); ++row) total.Add(labels[row] * Weight(row));
  return static_cast<float>(total.Round() / TotalWeight());
}

void Targets::RejectLabel(size_t row, std::string_view requirement) const {
  // All the digits that matter, or 1.0000001 would be refused as "1".
  Reject("row ", row, ": label ", FloatsText(labels.subspan(row, 1)), " is out of range; ",
         requirement);
}

}  // namespace reproboost
