// The arithmetic of ROC and precision-recall curves, for host and device.
//
// Rows with equal scores are pooled in integers, so their order leaves no trace.
#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>

#include "src/data/row_view.h"
#include "src/numeric/elementary.h"
#include "src/numeric/exact_sum.h"
#include "src/numeric/fixed_point.h"

namespace reproboost {

enum class Curve { kRoc, kPrecisionRecall };

// Weight that is positive and weight that is negative. A soft label is some of each.
template <typename Number>
struct CurveSides {
  Number positive = 0;
  Number negative = 0;
};

using CurvePoint = CurveSides<double>;

// One output's curve. `classes` is 0 unless the labels are class numbers.
struct CurveRows {
  RowView data;
  size_t output;
  size_t classes;
  bool is_hard = false;  // A label above one half is 1, and any other 0.

  RB_HOST_DEVICE CurveSides<float> Amounts(size_t row) const {
    const float given = data.Label(classes > 0 ? 0 : output, row);
    const float is_own_class = given == static_cast<float>(output) ? 1 : 0;
    const float hard = given > 0.5F ? 1 : 0;
    const float label = classes > 0 ? is_own_class : (is_hard ? hard : given);
    return {label * data.Weight(row), (1 - label) * data.Weight(row)};
  }
};

// Ascends as the score descends.
RB_HOST_DEVICE uint32_t CurvePlace(float score) { return ~OrderedKey(score + 0.0F); }

// The amounts of one side count in units of 2^-62 of the largest among them.
struct CurveGrid {
  CurveSides<int> exponents;

  RB_HOST_DEVICE static int ExponentFor(float largest) {
    return FrexpExponent(largest > FLT_MIN ? largest : FLT_MIN) - 62;
  }
  RB_HOST_DEVICE CurveSides<int64_t> UnitsOf(CurveSides<float> amounts) const {
    return {static_cast<int64_t>(RoundToUnits(amounts.positive, exponents.positive)),
            static_cast<int64_t>(RoundToUnits(amounts.negative, exponents.negative))};
  }
  RB_HOST_DEVICE CurvePoint PointOf(CurveSides<Int128> units) const {
    return {ToDouble(units.positive) * PowerOfTwo(exponents.positive),
            ToDouble(units.negative) * PowerOfTwo(exponents.negative)};
  }
};

// The area between two neighbouring points. `all` is the last point, and has some of each side.
RB_HOST_DEVICE double StripArea(Curve curve, CurvePoint from, CurvePoint to, CurvePoint all) {
  if (curve == Curve::kRoc) {
    return (to.negative - from.negative) / all.negative * (from.positive + to.positive) /
           (2 * all.positive);
  }
  // The integral of precision over recall, where negatives arrive in proportion to positives.
  const double gained = to.positive - from.positive;
  if (gained == 0) return 0;
  const double ratio = (to.negative - from.negative) / gained;
  const double excess = from.negative - ratio * from.positive;
  const double growth =
      excess == 0 ? 1 : (to.positive + to.negative) / (from.positive + from.negative);
  return (gained - excess / (1 + ratio) * WideLog(growth)) / ((1 + ratio) * all.positive);
}

RB_HOST_DEVICE bool HasBothSides(CurvePoint all) { return all.positive != 0 && all.negative != 0; }

struct CurveArea {
  CurvePoint all;
  ExactSum strips;  // Zero unless it has both sides.
};

}  // namespace reproboost
