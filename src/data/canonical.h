// A canonical value is a finite float32 other than -0, or else missing, which is NaN. That of a
// category is its code in the sorted dictionary. For host and device.
#pragma once

#include <cfloat>
#include <cmath>

#include "src/data/categories.h"
#include "src/numeric/float_bits.h"

namespace reproboost {

RB_HOST_DEVICE float MissingValue() { return BitCast<float>(0x7FC00000U); }

// Adding +0 turns -0 into +0 and changes nothing else.
RB_HOST_DEVICE float Canonical(float value, float missing) {
  return value == missing ? MissingValue() : value + 0.0F;
}

RB_HOST_DEVICE bool IsInfinite(float value) { return ::fabsf(value) > FLT_MAX; }

RB_HOST_DEVICE bool IsCodeOrMissing(float value, size_t codes = kMaxCategories) {
  return IsNan(value) ||
         (value >= 0 && value < static_cast<float>(codes) && value == ::truncf(value));
}

}  // namespace reproboost
