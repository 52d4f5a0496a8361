// The points of a ROC or precision-recall curve, over all workers.
//
// Rows with equal scores are pooled in integers, so their order leaves no trace. The workers' rows
// are merged by descending score, a bounded stretch at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "src/data/row_data.h"
#include "src/numeric/wide_integer.h"

namespace reproboost {

// Weight that is positive and weight that is negative. A soft label is some of each.
struct CurvePoint {
  double positive = 0;
  double negative = 0;
};

class CurvePoints {
 public:
  // `labels` are from 0 to 1. The data must outlive this.
  CurvePoints(std::span<const float> scores, std::span<const float> labels, const RowData& data);

  CurvePoint last() const { return ToPoint(total_); }
  // Visits the weight at or above each distinct score.
  void ForEach(const std::function<void(CurvePoint)>& visit) const;

 private:
  // A row, its amounts in units of 2^-62 of the largest of their kind.
  struct Entry {
    int64_t place;  // Ascends as the score descends.
    int64_t positive;
    int64_t negative;
  };
  struct Units {
    Int128 positive = 0;
    Int128 negative = 0;
  };

  CurvePoint ToPoint(Units units) const;
  std::vector<Entry> NextStretch(std::span<const Entry>& rest) const;

  Workers& workers_;
  int positive_exponent_;
  int negative_exponent_;
  std::vector<Entry> entries_;
  Units total_;
};

}  // namespace reproboost
