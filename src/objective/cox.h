// The passes of a Cox model over its rows, in order of time. For host and device.
//
// A row's *risk* is exp(margin). The risks of one time are summed as integers, on a grid that the
// largest of them fixes. Sums over times run on the host, in the order of the times.
#pragma once

#include <cstdint>

#include "src/data/row_view.h"
#include "src/numeric/elementary.h"
#include "src/objective/gradient_job.h"

namespace reproboost {

// A TimeTable, in host or device memory.
struct TimeView {
  size_t count;
  const RowIndex* rows;
  const uint32_t* times;
  double* risks;
  int unit_bits;  // A time's largest risk is below 2^unit_bits units.
  // By time. First the biased exponent of the largest risk and the sum of units, and later the bits
  // of the hazard up to then and of the sum of its squared steps.
  int64_t* firsts;
  int64_t* seconds;

  static constexpr size_t kStretch = 64;

  RB_HOST_DEVICE int UnitExponent(int64_t biased) const {
    return static_cast<int>(biased) - kDoubleBias + 1 - unit_bits;
  }

  // Calls visit(time, places, is_shared) for each time in a stretch of the rows. Only the first
  // and the last can go on in other stretches.
  template <typename Visit>
  RB_HOST_DEVICE void ForEachTime(size_t stretch, Visit visit) const {
    const Range own = Range{0, count}.Chunk(kStretch, stretch);
    for (size_t first = own.begin, end = first; first < own.end; first = end) {
      while (end < own.end && times[end] == times[first]) ++end;
      visit(times[first], Range{first, end}, first == own.begin || end == own.end);
    }
  }
};

// So that the square of a sum of risks stays within a double.
RB_HOST_DEVICE double BoundedMargin(float margin) { return Clamped(margin, -300, 300); }

template <typename Atomics>
struct FindRisks {
  TimeView view;
  const float* margins;

  RB_HOST_DEVICE void operator()(size_t stretch) const {
    const Range own = Range{0, view.count}.Chunk(TimeView::kStretch, stretch);
    // Apart, so that the scattered reads overlap.
    for (size_t i = own.begin; i < own.end; ++i)
      view.risks[i] = BoundedMargin(margins[view.rows[i]]);
    for (size_t i = own.begin; i < own.end; ++i) view.risks[i] = WideExp(view.risks[i]);
    view.ForEachTime(stretch, [&](uint32_t time, Range places, bool is_shared) {
      int largest = 0;
      for (size_t i = places.begin; i < places.end; ++i) {
        largest = BiasedExponent(view.risks[i]) > largest ? BiasedExponent(view.risks[i]) : largest;
      }
      if (is_shared) return Atomics::Raise(&view.firsts[time], largest);
      view.firsts[time] = largest;
    });
  }
};

template <typename Atomics>
struct SumRisks {
  TimeView view;

  RB_HOST_DEVICE void operator()(size_t stretch) const {
    view.ForEachTime(stretch, [&](uint32_t time, Range places, bool is_shared) {
      const double per_unit = PowerOfTwo(-view.UnitExponent(view.firsts[time]));
      int64_t units = 0;
      for (size_t i = places.begin; i < places.end; ++i) {
        const double own = view.risks[i] * per_unit;
        units += own > 0 ? static_cast<int64_t>(own) : 0;  // A NaN shows in its own gradient.
      }
      if (is_shared) return Atomics::Add(&view.seconds[time], units);
      view.seconds[time] = units;
    });
  }
};

// As in XGBoost, a weight scales its row's derivatives, and not its risk.
struct CoxGradients {
  TimeView view;
  GradientJob job;

  RB_HOST_DEVICE void operator()(size_t i) const {
    const RowIndex row = view.rows[i];
    const double risk = view.risks[i];
    const double expected = risk * BitCast<double>(view.firsts[view.times[i]]);
    const double hessian = expected - risk * risk * BitCast<double>(view.seconds[view.times[i]]);
    const double weight = job.weights == nullptr ? 1 : job.weights[row];
    job.g[row] = static_cast<float>((expected - (job.labels[row] > 0 ? 1 : 0)) * weight);
    job.h[row] = static_cast<float>((hessian < 0 ? 0 : hessian) * weight);
  }
};

struct EventMargins {
  RowView data;
  const float* margins;

  RB_HOST_DEVICE double operator()(size_t row) const {
    return data.Weight(row) > 0 && data.Label(0, row) > 0 ? BoundedMargin(margins[row]) : 0;
  }
};

}  // namespace reproboost
