#include "src/objective/curve_points.h"

#include <algorithm>
#include <limits>

#include "src/runtime/parallel_sort.h"

namespace reproboost {
namespace {

constexpr int64_t kPastAll = std::numeric_limits<int64_t>::max();

using Units = CurveSides<Int128>;

template <typename Integer>
void AddTo(Units& total, CurveSides<Integer> more) {
  total = {total.positive + more.positive, total.negative + more.negative};
}

}  // namespace

CurvePoints::CurvePoints(std::span<const float> scores, const CurveRows& rows, Workers& workers,
                         const Context& context)
    : workers_(workers) {
  CurveSides<float> largest;
  for (size_t row = 0; row < scores.size(); ++row) {
    const auto [positive, negative] = rows.Amounts(row);
    largest = {std::max(largest.positive, positive), std::max(largest.negative, negative)};
  }
  grid_.exponents = {static_cast<int>(workers.Max(CurveGrid::ExponentFor(largest.positive))),
                     static_cast<int>(workers.Max(CurveGrid::ExponentFor(largest.negative)))};

  Units own;
  entries_.reserve(scores.size());
  for (size_t row = 0; row < scores.size(); ++row) {
    if (rows.data.Weight(row) == 0) continue;
    entries_.push_back({CurvePlace(scores[row]), grid_.UnitsOf(rows.Amounts(row))});
    AddTo(own, entries_.back().units);
  }
  ParallelSort(
      std::span(entries_), [](const Entry& entry) { return entry.place; },
      [](std::span<Entry> some) { std::ranges::sort(some, {}, &Entry::place); }, context);
  for (const std::vector<Units>& part : workers.Gather(std::span<const Units>(&own, 1))) {
    AddTo(total_, part[0]);
  }
}

void CurvePoints::ForEach(const std::function<void(CurvePoint, size_t)>& visit) const {
  Units passed;
  size_t rows = 0;
  int64_t place = kPastAll;
  std::span<const Entry> rest = entries_;
  for (auto stretch = NextStretch(rest); !stretch.empty(); stretch = NextStretch(rest)) {
    for (const Entry& entry : stretch) {
      if (entry.place != place && place != kPastAll) visit(grid_.PointOf(passed), rows);
      place = entry.place;
      AddTo(passed, entry.units);
      ++rows;
    }
  }
  visit(grid_.PointOf(passed), rows);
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
