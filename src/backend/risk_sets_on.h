#pragma once

#include <bit>
#include <memory>

#include "src/backend/row_passes.h"
#include "src/collective/joint_sums.h"
#include "src/objective/cox.h"
#include "src/objective/time_table.h"

namespace reproboost {

template <typename Place>
class RiskSetsOn final : public RiskSets {
 public:
  // `rows` are the data's, in the place's memory.
  RiskSetsOn(Place place, const RowData& data, std::shared_ptr<const RowView> rows)
      : place_(std::move(place)), workers_(data.workers()), data_(std::move(rows)) {
    const typename Place::Scope scope(place_);
    TimeTable table(data);
    events_ = std::move(table.events);
    view_ = {table.rows.size(),
             rows_.Upload(table.rows),
             times_.Upload(table.times),
             risks_.EnsureSize(table.rows.size()),
             62 - static_cast<int>(std::bit_width(table.most_tied)),
             nullptr,
             nullptr};
  }

  void Gradients(const GradientJob& job) override {
    const typename Place::Scope scope(place_);
    WithRisksLeft(job.margins, [&](std::span<int64_t> firsts, std::span<int64_t> seconds) {
      double hazard = 0;
      double squares = 0;
      for (size_t time = 0; time < events_.size(); ++time) {
        const double share = 1 / BitCast<double>(seconds[time]);
        hazard += events_[time] * share;
        squares += events_[time] * share * share;
        firsts[time] = BitCast<int64_t>(hazard);
        seconds[time] = BitCast<int64_t>(squares);
      }
    });
    if (view_.count < job.rows) place_.ForEach("clear gradients", job.rows, ClearGradients{job});
    place_.ForEach("compute Cox gradients", view_.count, CoxGradients{view_, job});
  }

  double Surprise(const float* margins) override {
    const typename Place::Scope scope(place_);
    double logs = 0;
    double events = 0;
    WithRisksLeft(margins, [&](std::span<int64_t> /*firsts*/, std::span<int64_t> seconds) {
      for (size_t time = 0; time < events_.size(); ++time) {
        if (events_[time] != 0) logs += events_[time] * WideLog(BitCast<double>(seconds[time]));
        events += events_[time];
      }
    });
    const ExactSum own =
        place_.Sum("sum the margins of events", data_->count, EventMargins{*data_, margins});
    return (logs - JointSum(workers_, own).Round()) / events;
  }

 private:
  template <typename T>
  using Array = typename Place::template Array<T>;

  // Calls edit(firsts, seconds), with the bits of the sum of risks from each time on in the second.
  template <typename Edit>
  void WithRisksLeft(const float* margins, Edit edit) {
    using Atomics = typename Place::Atomics;
    const size_t times = events_.size();
    const size_t stretches = CeilDiv(view_.count, TimeView::kStretch);
    view_.firsts = by_time_.Zeros(2 * times);
    view_.seconds = view_.firsts + times;
    place_.ForEach("find risks", stretches, FindRisks<Atomics>{view_, margins});
    if (!workers_.is_alone()) {
      place_.OnHost(by_time_, times,
                    [&](std::span<int64_t> largest) { workers_.MaxEach(largest); });
    }
    place_.ForEach("sum risks", stretches, SumRisks<Atomics>{view_});
    place_.OnHost(by_time_, 2 * times, [&](std::span<int64_t> both) {
      const std::span<int64_t> sums = both.last(times);
      workers_.SumEach(sums);
      double left = 0;
      for (size_t time = times; time-- > 0;) {
        left += ToDouble(sums[time]) * PowerOfTwo(view_.UnitExponent(both[time]));
        sums[time] = BitCast<int64_t>(left);
      }
      edit(both.first(times), sums);
    });
  }

  Place place_;
  Workers& workers_;
  std::shared_ptr<const RowView> data_;
  std::vector<uint32_t> events_;
  Array<RowIndex> rows_{place_};
  Array<uint32_t> times_{place_};
  Array<double> risks_{place_};
  Array<int64_t> by_time_{place_};
  TimeView view_{};
};

}  // namespace reproboost
