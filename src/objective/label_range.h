// The labels that an objective takes.
#pragma once

#include <cstddef>
#include <string>

namespace reproboost {

enum class LabelRange {
  kAny,
  kZeroToOne,
  kZeroOrOne,
  kNotNegative,
  kPositive,
  kAboveMinusOne,
  kClass
};

bool IsInRange(float label, LabelRange range, size_t classes);

// Such as "needs labels above 0".
std::string Requirement(LabelRange range, size_t classes);

}  // namespace reproboost
