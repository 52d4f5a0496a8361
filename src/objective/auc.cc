// Rows with equal scores are pooled in integers, so their order leaves no trace. All that follows
// goes by descending score.
#include "src/objective/auc.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

#include "src/numeric/elementary.h"
#include "src/numeric/exact_sum.h"
#include "src/numeric/fixed_point.h"

namespace reproboost {
namespace {

// Weight that is positive and weight that is negative. A soft label is some of each.
struct Point {
  double positive = 0;
  double negative = 0;
};

// A running sum, in units of 2^-62 of the largest amount.
class Tally {
 public:
  explicit Tally(std::span<const float> amounts)
      : amounts_(amounts),
        exponent_(FrexpExponent(std::max(std::ranges::max(amounts), FLT_MIN)) - 62) {}

  void Add(size_t row) { units_ += static_cast<int64_t>(RoundToUnits(amounts_[row], exponent_)); }
  double Total() const { return ToDouble(units_) * PowerOfTwo(exponent_); }

 private:
  std::span<const float> amounts_;
  int exponent_;
  Int128 units_ = 0;
};

// The weight at or above each distinct score, after a first point at zero.
template <typename LabelOf>
std::vector<Point> TraceCurve(std::span<const float> scores, const RowData& data,
                              LabelOf label_of) {
  std::vector<float> positives(data.rows());
  std::vector<float> negatives(data.rows());
  std::vector<uint64_t> order;
  order.reserve(data.weighted_rows());
  for (size_t row = 0; row < data.rows(); ++row) {
    positives[row] = label_of(row) * data.Weight(row);
    negatives[row] = (1 - label_of(row)) * data.Weight(row);
    if (data.Weight(row) > 0) order.push_back(uint64_t{OrderedKey(scores[row] + 0.0F)} << 32 | row);
  }
  std::ranges::sort(order, std::greater());

  Tally positive(positives);
  Tally negative(negatives);
  std::vector<Point> points(1);
  for (size_t i = 0; i < order.size(); ++i) {
    positive.Add(static_cast<uint32_t>(order[i]));
    negative.Add(static_cast<uint32_t>(order[i]));
    if (i + 1 == order.size() || order[i + 1] >> 32 != order[i] >> 32) {
      points.push_back({positive.Total(), negative.Total()});
    }
  }
  return points;
}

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

double Area(Curve curve, std::span<const Point> points) {
  const Point all = points.back();
  if (all.positive == 0 || all.negative == 0) return std::numeric_limits<double>::quiet_NaN();
  const auto strip = curve == Curve::kRoc ? RocStrip : PrecisionRecallStrip;
  ExactSum area;
  for (size_t i = 1; i < points.size(); ++i) area.Add(strip(points[i - 1], points[i], all));
  return std::min(area.Round(), 1.0);
}

}  // namespace

double AreaUnder(Curve curve, std::span<const float> predictions, const RowData& data,
                 size_t classes, const Context& context) {
  const size_t outputs = predictions.size() / data.rows();
  std::vector<double> areas(outputs);
  std::vector<double> shares(outputs, 1);
  context.ParallelFor(outputs, [&](size_t output, size_t /*worker*/) {
    const std::span<const float> labels = data.Labels(classes > 0 ? 0 : output);
    const std::vector<Point> points =
        TraceCurve(predictions.subspan(output * data.rows(), data.rows()), data, [&](size_t row) {
          if (classes == 0) return labels[row];
          return labels[row] == static_cast<float>(output) ? 1.0F : 0.0F;
        });
    areas[output] = Area(curve, points);
    if (classes > 0 && curve == Curve::kRoc) shares[output] = points.back().positive;
  });

  ExactSum weighted;
  ExactSum total;
  for (size_t output = 0; output < outputs; ++output) {
    weighted.Add(areas[output] * shares[output]);
    total.Add(shares[output]);
  }
  return weighted.Round() / total.Round();
}

}  // namespace reproboost
