#include "src/objective/significance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/numeric/elementary.h"
#include "src/objective/curve_points.h"

namespace reproboost {
namespace {

double SignificanceOf(CurvePoint taken) {
  const double background = taken.negative + 10;
  const double all = taken.positive + background;
  return std::sqrt(std::max(2 * (all * WideLog(all / background) - taken.positive), 0.0));
}

}  // namespace

double Significance(std::span<const float> scores, float share, const RowData& data,
                    const Context& context) {
  const size_t all = data.total_weighted_rows();
  const auto wanted = static_cast<size_t>(share * static_cast<float>(all));
  const bool takes_best = wanted == 0 || wanted >= all;
  double found = 0;
  CurvePoint before;
  size_t rows_before = 0;
  const CurvePoints points(scores, {data.view(), 0, 0, /*is_hard=*/true}, data.workers(), context);
  points.ForEach([&](CurvePoint point, size_t rows) {
    if (takes_best && rows < all) found = std::max(found, SignificanceOf(point));
    if (!takes_best && rows_before < wanted && wanted <= rows) {
      const double part =
          static_cast<double>(wanted - rows_before) / static_cast<double>(rows - rows_before);
      found = SignificanceOf({before.positive + part * (point.positive - before.positive),
                              before.negative + part * (point.negative - before.negative)});
    }
    before = point;
    rows_before = rows;
  });
  return found;
}

}  // namespace reproboost
