#include "src/objective/auc.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "src/numeric/elementary.h"
#include "src/numeric/exact_sum.h"
#include "src/objective/curve_points.h"

namespace reproboost {
namespace {

using Point = CurvePoint;

double RocStrip(Point from, Point to, Point all) {
  return (to.negative - from.negative) / all.negative * (from.positive + to.positive) /
         (2 * all.positive);
}

// The integral of precision over recall, where negatives arrive in proportion to positives.
double PrecisionRecallStrip(Point from, Point to, Point all) {
  const double gained = to.positive - from.positive;
  if (gained == 0) return 0;
  const double ratio = (to.negative - from.negative) / gained;
  const double excess = from.negative - ratio * from.positive;
  const double growth =
      excess == 0 ? 1 : (to.positive + to.negative) / (from.positive + from.negative);
  return (gained - excess / (1 + ratio) * WideLog(growth)) / ((1 + ratio) * all.positive);
}

double Area(Curve curve, const CurvePoints& points) {
  const Point all = points.last();
  if (all.positive == 0 || all.negative == 0) return std::numeric_limits<double>::quiet_NaN();
  const auto strip = curve == Curve::kRoc ? RocStrip : PrecisionRecallStrip;
  ExactSum area;
  Point from;
  points.ForEach([&](Point to) { area.Add(strip(std::exchange(from, to), to, all)); });
  return std::min(area.Round(), 1.0);
}

}  // namespace

double AreaUnder(Curve curve, std::span<const float> predictions, const RowData& data,
                 size_t classes, const Context& context) {
  const size_t outputs = classes > 0 ? classes : data.targets();
  std::vector<double> areas(outputs);
  std::vector<double> shares(outputs, 1);
  const auto measure = [&](size_t output, size_t /*thread*/) {
    const std::span<const float> given = data.Labels(classes > 0 ? 0 : output);
    std::vector<float> labels(given.begin(), given.end());
    for (size_t row = 0; classes > 0 && row < labels.size(); ++row) {
      labels[row] = labels[row] == static_cast<float>(output) ? 1 : 0;
    }
    const CurvePoints points(predictions.subspan(output * data.rows(), data.rows()), labels, data);
    areas[output] = Area(curve, points);
    if (classes > 0 && curve == Curve::kRoc) shares[output] = points.last().positive;
  };
  // Only the calling thread can reach other workers.
  (data.workers().is_alone() ? context : Context(1)).ParallelFor(outputs, measure);
  ExactSum weighted;
  ExactSum total;
  for (size_t output = 0; output < outputs; ++output) {
    weighted.Add(areas[output] * shares[output]);
    total.Add(shares[output]);
  }
  return weighted.Round() / total.Round();
}

}  // namespace reproboost
