#include "src/objective/label_range.h"

#include "src/runtime/error.h"

namespace reproboost {

std::string Requirement(LabelRange range, size_t classes) {
  using enum LabelRange;
  switch (range) {
      // clang-format off
    case kZeroToOne: return "needs labels from 0 to 1";
    case kZeroOrOne: return "needs labels that are 0 or 1";
    case kNotNegative: return "needs labels of 0 or more";
    case kPositive: return "needs labels above 0";
    case kAboveMinusOne: return "needs labels above -1";
    case kRelevance: return "needs whole numbers from 0 to 31, for the gain 2^label - 1. Set `ndcg_exp_gain` to false for others";
    default: return Concat("with num_class=", classes, " needs whole numbers from 0 to ", classes - 1);
      // clang-format on
  }
}

}  // namespace reproboost
