// Rules out nearly all splits with a few operations on vectors, so that few gains need be worked
// out.
//
// Whatever its weight, a side's score is at most G^2 / (H + lambda), but for its roundings to
// float. Those are relative errors of a few 2^-24, and absolute ones of up to H + lambda + 1 of the
// smallest float. The threshold allows for several times as much.
//
// Highway includes this once for each target, so its guard flips each time.
#if defined(RB_SIEVE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RB_SIEVE_INL_H
#undef RB_SIEVE_INL_H
#else
#define RB_SIEVE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "src/rules/split_scan.h"

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kChunkBins = 256;  // The most that it takes at once.

class Sieve {
 public:
  explicit Sieve(const NodeSearch& node)
      : total_(node.total.As<int64_t>()),
        units_(node.grid.ToReal(LimbSum{1, 1})),
        lambda_(node.params.lambda),
        lightest_(std::max<double>(node.params.min_child_weight, units_.h)),
        parent_score_(node.Scorer().parent_score()),
        underflow_((node.grid.ToReal(total_).h + 2 * lambda_ + 4) * 0x1p-147) {}

  // Sums the bins onto `before`. Calls visit(bin, the sum of those below it) on each that has a
  // split beside it which may reach the gain, and after some of them settle(), which returns the
  // gain to reach from then on.
  template <typename Visit, typename Settle>
  HWY_INLINE void Sift(std::span<const LimbSum> bins, LimbSum& before, LimbSum missing, float gain,
                       Visit visit, Settle settle) {
    const double highest = Bound(bins, before, missing);
    if (highest < ThresholdFor(gain)) return;
    // The likeliest go first, and their gain mostly rules out the rest.
    const double likely = highest * (1 - 0x1p-18);
    ForEachReaching(bins, likely, visit);
    const double threshold = ThresholdFor(std::max(gain, settle()));
    if (threshold >= likely) return;
    ForEachReaching(bins, threshold, visit);
    settle();
  }

 private:
  using Wide = hn::CappedTag<int64_t, 8>;
  using Real = hn::Rebind<double, Wide>;
  using Integers = hn::Vec<Wide>;
  using Reals = hn::Vec<Real>;

  // A split with a lower bound cannot reach that gain.
  double ThresholdFor(double gain) const {
    const double needed =
        parent_score_ + gain - (std::abs(parent_score_) + gain) * 0x1p-19 - underflow_;
    return needed > 0 ? needed : 0;
  }

  // Sums the bins onto `before`, bounds the splits beside each, and returns the highest bound.
  double Bound(std::span<const LimbSum> bins, LimbSum& before, LimbSum missing) {
    const size_t lanes = hn::Lanes(Wide());
    Integers sum_g = hn::Set(Wide(), before.g);
    Integers sum_h = hn::Set(Wide(), before.h);
    Reals highest = None();
    for (size_t i = 0; i < bins.size(); i += lanes) {
      Integers g;
      Integers h;
      Load(bins.subspan(i), g, h);
      const Integers left_g = hn::Add(sum_g, RunningSums(g));
      const Integers left_h = hn::Add(sum_h, RunningSums(h));
      sum_g = hn::BroadcastLane<hn::MaxLanes(Wide()) - 1>(left_g);
      sum_h = hn::BroadcastLane<hn::MaxLanes(Wide()) - 1>(left_h);
      Reals bound = BoundOf(left_g, left_h);
      if (!missing.IsZero()) {  // With missing on the left, a split lies below its bin.
        bound = hn::Max(bound, BoundOf(hn::Add(hn::Sub(left_g, g), hn::Set(Wide(), missing.g)),
                                       hn::Add(hn::Sub(left_h, h), hn::Set(Wide(), missing.h))));
      }
      const auto is_empty = hn::Eq(hn::Or(g, h), hn::Zero(Wide()));
      bound = hn::IfThenElse(hn::RebindMask(Real(), is_empty), None(), bound);
      highest = hn::Max(highest, bound);
      hn::Store(bound, Real(), &bounds_[i]);
      hn::Store(left_g, Wide(), &left_g_[i]);
      hn::Store(left_h, Wide(), &left_h_[i]);
    }
    before = {hn::GetLane(sum_g), hn::GetLane(sum_h)};
    return hn::ReduceMax(Real(), highest);
  }

  template <typename Visit>
  void ForEachReaching(std::span<const LimbSum> bins, double threshold, Visit visit) const {
    for (size_t first = 0; first < bins.size(); first += hn::Lanes(Real())) {
      if (hn::AllFalse(Real(),
                       hn::Ge(hn::Load(Real(), &bounds_[first]), hn::Set(Real(), threshold))))
        continue;
      for (size_t bin = first; bin < first + hn::Lanes(Real()); ++bin) {
        if (bounds_[bin] >= threshold) visit(bin, LimbSum{left_g_[bin], left_h_[bin]} - bins[bin]);
      }
    }
  }

  static Reals None() { return hn::Set(Real(), -1); }

  // As many as there are, and then zeros.
  static HWY_INLINE void Load(std::span<const LimbSum> bins, Integers& g, Integers& h) {
    const auto* words = reinterpret_cast<const int64_t*>(bins.data());
    const size_t lanes = hn::Lanes(Wide());
    if (bins.size() >= lanes) return hn::LoadInterleaved2(Wide(), words, g, h);
#if HWY_TARGET != HWY_SCALAR
    const size_t in_first = std::min(2 * bins.size(), lanes);
    const Integers first = hn::LoadN(Wide(), words, in_first);
    const Integers second = hn::LoadN(Wide(), words + in_first, 2 * bins.size() - in_first);
    g = hn::ConcatEven(Wide(), second, first);
    h = hn::ConcatOdd(Wide(), second, first);
#endif
  }

  template <size_t kStep = 1>
  static HWY_INLINE Integers RunningSums(Integers values) {
    if constexpr (kStep < hn::MaxLanes(Wide())) {
      return RunningSums<2 * kStep>(hn::Add(values, hn::SlideUpLanes(Wide(), values, kStep)));
    }
    return values;
  }

  HWY_INLINE Reals BoundOf(Integers g, Integers h) const {
    const Real real;
    const Reals h_unit = hn::Set(real, units_.h);
    const Reals left_g = hn::ConvertTo(real, g);
    const Reals right_g = hn::ConvertTo(real, hn::Sub(hn::Set(Wide(), total_.g), g));
    const Reals left_h = hn::Mul(hn::ConvertTo(real, h), h_unit);
    const Reals right_h =
        hn::Mul(hn::ConvertTo(real, hn::Sub(hn::Set(Wide(), total_.h), h)), h_unit);
    const Reals left = hn::Add(left_h, hn::Set(real, lambda_));
    const Reals right = hn::Add(right_h, hn::Set(real, lambda_));
    const Reals scores =
        hn::Add(hn::Mul(hn::Mul(left_g, left_g), right), hn::Mul(hn::Mul(right_g, right_g), left));
    const Reals bound =
        hn::Div(hn::Mul(scores, hn::Set(real, units_.g * units_.g)), hn::Mul(left, right));
    return hn::IfThenElse(hn::Ge(hn::Min(left_h, right_h), hn::Set(real, lightest_)), bound,
                          None());
  }

  LimbSum total_;
  RealSum units_;
  double lambda_;
  double lightest_;
  double parent_score_;
  double underflow_;
  alignas(64) std::array<double, kChunkBins> bounds_;
  alignas(64) std::array<int64_t, kChunkBins> left_g_;
  alignas(64) std::array<int64_t, kChunkBins> left_h_;
};

}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
