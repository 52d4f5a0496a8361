// The points of a curve on the host. The workers' rows are merged by descending score, a bounded
// stretch at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "src/collective/workers.h"
#include "src/objective/curve.h"
#include "src/runtime/context.h"

namespace reproboost {

class CurvePoints {
 public:
  // The workers must outlive this.
  CurvePoints(std::span<const float> scores, const CurveRows& rows, Workers& workers,
              const Context& context);

  CurvePoint last() const { return grid_.PointOf(total_); }
  // Visits the weight at or above each distinct score, and the number of rows that have it.
  void ForEach(const std::function<void(CurvePoint, size_t)>& visit) const;

 private:
  struct Entry {
    int64_t place;
    CurveSides<int64_t> units;
  };

  std::vector<Entry> NextStretch(std::span<const Entry>& rest) const;

  Workers& workers_;
  CurveGrid grid_;
  std::vector<Entry> entries_;
  CurveSides<Int128> total_;
};

}  // namespace reproboost
