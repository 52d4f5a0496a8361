#include "src/objective/curve_points.h"

#include <algorithm>
#include <cfloat>
#include <limits>

#include "src/numeric/fixed_point.h"

namespace reproboost {
namespace {

constexpr int64_t kPastAll = std::numeric_limits<int64_t>::max();

}  // namespace

CurvePoints::CurvePoints(std::span<const float> scores, std::span<const float> labels,
                         const RowData& data)
    : workers_(data.workers()) {
  const auto positive = [&](size_t row) { return labels[row] * data.Weight(row); };
  const auto negative = [&](size_t row) { return (1 - labels[row]) * data.Weight(row); };
  const auto unit_exponent = [&](auto amount_of) {
    float largest = FLT_MIN;
    for (size_t row = 0; row < data.rows(); ++row) largest = std::max(largest, amount_of(row));
    return static_cast<int>(workers_.Max(FrexpExponent(largest))) - 62;
  };
  positive_exponent_ = unit_exponent(positive);
  negative_exponent_ = unit_exponent(negative);

  Units own;
  entries_.reserve(data.weighted_rows());
  for (size_t row = 0; row < data.rows(); ++row) {
    if (data.Weight(row) == 0) continue;
    entries_.push_back({~OrderedKey(scores[row] + 0.0F),
                        static_cast<int64_t>(RoundToUnits(positive(row), positive_exponent_)),
                        static_cast<int64_t>(RoundToUnits(negative(row), negative_exponent_))});
    own = {own.positive + entries_.back().positive, own.negative + entries_.back().negative};
  }
  std::ranges::sort(entries_, {}, &Entry::place);
  for (const std::vector<Units>& part : workers_.Gather(std::span<const Units>(&own, 1))) {
    total_ = {total_.positive + part[0].positive, total_.negative + part[0].negative};
  }
}

void CurvePoints::ForEach(const std::function<void(CurvePoint)>& visit) const {
  Units passed;
  int64_t place = kPastAll;
  std::span<const Entry> rest = entries_;
  for (auto stretch = NextStretch(rest); !stretch.empty(); stretch = NextStretch(rest)) {
    for (const Entry& entry : stretch) {
      if (entry.place != place && place != kPastAll) visit(ToPoint(passed));
      place = entry.place;
      passed = {passed.positive + entry.positive, passed.negative + entry.negative};
    }
  }
  visit(ToPoint(passed));
}

CurvePoint CurvePoints::ToPoint(Units units) const {
  return {ToDouble(units.positive) * PowerOfTwo(positive_exponent_),
          ToDouble(units.negative) * PowerOfTwo(negative_exponent_)};
}

// No entry that any worker keeps back comes before those that are sent.
std::vector<CurvePoints::Entry> CurvePoints::NextStretch(std::span<const Entry>& rest) const {
  const auto offered = rest.first(std::min(rest.size(), workers_.ChunkSize()));
  const int64_t limit =
      workers_.Min(offered.size() < rest.size() ? offered.back().place : kPastAll);
  const size_t sent = std::ranges::upper_bound(offered, limit, {}, &Entry::place) - offered.begin();
  std::vector<Entry> stretch;
  for (const std::vector<Entry>& part : workers_.Gather(rest.first(sent))) {
    const auto middle = stretch.insert(stretch.end(), part.begin(), part.end());
    std::ranges::inplace_merge(stretch, middle, {}, &Entry::place);
  }
  rest = rest.subspan(sent);
  return stretch;
}

}  // namespace reproboost
