// The labels that an objective takes.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>

#include "src/runtime/host_device.h"

namespace reproboost {

enum class LabelRange {
  kAny,
  kZeroToOne,
  kZeroOrOne,
  kNotNegative,
  kPositive,
  kAboveMinusOne,
  kRelevance,
  kClass
};

RB_HOST_DEVICE bool IsInRange(float label, LabelRange range, size_t classes) {
  using enum LabelRange;
  switch (range) {
      // clang-format off
    case kAny: return true;
    case kZeroToOne: return label >= 0 && label <= 1;
    case kZeroOrOne: return label == 0 || label == 1;
    case kNotNegative: return label >= 0;
    case kPositive: return label > 0;
    case kAboveMinusOne: return label > -1;
    case kRelevance: return label >= 0 && label <= 31 && label == ::truncf(label);
    case kClass: return label >= 0 && label < static_cast<float>(classes) && label == ::truncf(label);
      // clang-format on
  }
  return false;
}

// Such as "needs labels above 0".
std::string Requirement(LabelRange range, size_t classes);

}  // namespace reproboost
