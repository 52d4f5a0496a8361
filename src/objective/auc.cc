#include "src/objective/auc.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/objective/curve_points.h"

namespace reproboost {

std::vector<CurveArea> MeasureCurves(Curve curve, std::span<const float> predictions,
                                     const RowData& data, size_t classes, const Context& context) {
  std::vector<CurveArea> areas(classes > 0 ? classes : data.targets());
  const RowView rows = data.view();
  const auto measure = [&](size_t output, const Context& own) {
    const CurvePoints points(predictions.subspan(output * rows.count, rows.count),
                             {rows, output, classes}, data.workers(), own);
    CurveArea& area = areas[output];
    area.all = points.last();
    if (!HasBothSides(area.all)) return;
    CurvePoint from;
    points.ForEach([&](CurvePoint to, size_t /*rows*/) {
      area.strips.Add(StripArea(curve, std::exchange(from, to), to, area.all));
    });
  };
  // Only the calling thread can reach other workers.
  if (data.workers().is_alone() && areas.size() >= context.threads()) {
    context.ParallelFor(areas.size(),
                        [&](size_t output, size_t /*thread*/) { measure(output, Context(1)); });
  } else {
    for (size_t output = 0; output < areas.size(); ++output) measure(output, context);
  }
  return areas;
}

double MeanArea(Curve curve, std::span<const CurveArea> areas, size_t classes) {
  ExactSum weighted;
  ExactSum total;
  for (const auto& [all, strips] : areas) {
    if (!HasBothSides(all)) return std::numeric_limits<double>::quiet_NaN();
    const double share = classes > 0 && curve == Curve::kRoc ? all.positive : 1;
    weighted.Add(std::min(strips.Round(), 1.0) * share);
    total.Add(share);
  }
  return weighted.Round() / total.Round();
}

}  // namespace reproboost
