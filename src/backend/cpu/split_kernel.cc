#include "src/backend/cpu/split_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/split_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kChunkBins = 256;

// Rules out nearly all splits with a few operations on vectors, so that few gains need be worked
// out.
//
// Whatever its weight, a side's score is at most G^2 / (H + lambda), but for its roundings to
// float. Those are relative errors of a few 2^-24, and absolute ones of up to H + lambda + 1 of the
// smallest float. The threshold allows for several times as much.
class Sieve {
 public:
  explicit Sieve(const NodeSearch& node)
      : total_(node.total.As<int64_t>()),
        units_(node.grid.ToReal(LimbSum{1, 1})),
        lambda_(node.params.lambda),
        lightest_(std::max<double>(node.params.min_child_weight, units_.h)),
        parent_score_(node.Scorer().parent_score()),
        underflow_((node.grid.ToReal(total_).h + 2 * lambda_ + 4) * 0x1p-147) {}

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
    count_ = bins.size();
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

  // Calls visit(bin, the sum up to and with it) on those of the latest bins whose bound reaches
  // that.
  template <typename Visit>
  void ForEachReaching(double threshold, Visit visit) const {
    for (size_t first = 0; first < count_; first += hn::Lanes(Real())) {
      if (hn::AllFalse(Real(),
                       hn::Ge(hn::Load(Real(), &bounds_[first]), hn::Set(Real(), threshold))))
        continue;
      for (size_t bin = first; bin < first + hn::Lanes(Real()); ++bin) {
        if (bounds_[bin] >= threshold) visit(bin, LimbSum{left_g_[bin], left_h_[bin]});
      }
    }
  }

 private:
  using Wide = hn::CappedTag<int64_t, 8>;
  using Real = hn::Rebind<double, Wide>;
  using Integers = hn::Vec<Wide>;
  using Reals = hn::Vec<Real>;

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
  size_t count_ = 0;
  alignas(64) std::array<double, kChunkBins> bounds_;
  alignas(64) std::array<int64_t, kChunkBins> left_g_;
  alignas(64) std::array<int64_t, kChunkBins> left_h_;
};

// Collects splits from the scan, which is serial, so that their gains can be vectorised.
template <typename Integer>
class SplitBatch {
 public:
  using Sum = IntegerPair<Integer>;

  SplitBatch(const NodeSearch& node, float gain_to_reach)
      : total_(node.total.As<Integer>()),
        grid_(node.grid),
        scorer_(node.Scorer()),
        sieve_(node),
        gain_to_reach_(gain_to_reach) {}

  void Scan(const ColumnHistogram<Integer>& column, ColumnPolicy policy) {
    const Range bins{0, column.bins.bins};
    const Sum missing = column.bins.has_missing ? total_ - column.SumOver(bins) : Sum{};
    Sum before{};
    for (size_t index = 0; index < bins.ChunkCount(kChunkBins); ++index) {
      const Range chunk = bins.Chunk(kChunkBins, index);
      size_t count = 0;
      const auto collect = [&](SplitRule rule, Sum left) {
        rules_[count] = rule;
        left_[count++] = left;
      };
      if constexpr (std::is_same_v<Sum, LimbSum>) {
        const std::span sums(column.histogram + column.bins.first_slot + chunk.begin, chunk.size());
        const auto try_from = [&](double threshold) HWY_ATTR {
          sieve_.ForEachReaching(threshold, [&](size_t i, Sum left) {
            column.ForEachSplit({chunk.begin + i, chunk.begin + i + 1}, left - sums[i], missing,
                                collect);
          });
          KeepBest(std::exchange(count, 0), policy);
        };
        const double highest = sieve_.Bound(sums, before, missing);
        if (highest < Threshold()) continue;
        // The likeliest go first, and their gain mostly rules out the rest.
        const double likely = highest * (1 - 0x1p-18);
        try_from(likely);
        if (Threshold() < likely) try_from(Threshold());
      } else {
        before = column.ForEachSplit(chunk, before, missing, collect);
        KeepBest(count, policy);
      }
    }
  }

  const Split& best() const { return best_; }

 private:
  static constexpr size_t kCapacity = 2 * kChunkBins;

  double Threshold() const {
    return sieve_.ThresholdFor(std::max(gain_to_reach_, best_.candidate.gain));
  }

  void KeepBest(size_t count, ColumnPolicy policy) {
    const Grid grid = grid_;
    const Sum total = total_;
    for (size_t i = 0; i < count; ++i) {
      const RealSum left = grid.ToReal(left_[i]);
      const RealSum right = grid.ToReal(total - left_[i]);
      left_g_[i] = left.g;
      left_h_[i] = left.h;
      right_g_[i] = right.g;
      right_h_[i] = right.h;
    }
    const SplitScorer scorer = scorer_;
    // Gains are never negative, so their bits order as they do.
    int32_t highest = 0;
    for (size_t i = 0; i < count; ++i) {
      gains_[i] =
          scorer.Gain({left_g_[i], left_h_[i]}, {right_g_[i], right_h_[i]}, policy.direction);
      const auto bits = BitCast<int32_t>(gains_[i]);
      highest = bits > highest ? bits : highest;
    }
    if (highest == 0 || BitCast<float>(highest) < best_.candidate.gain) return;
    for (size_t i = 0; i < count; ++i) {
      const Candidate candidate{gains_[i], rules_[i], policy.rank, rules_[i].ScanStep()};
      if (BitCast<int32_t>(gains_[i]) == highest && candidate.Beats(best_.candidate)) {
        best_ = {candidate, left_[i].template As<Int128>()};
      }
    }
  }

  Sum total_;
  Grid grid_;
  SplitScorer scorer_;
  Sieve sieve_;  // For one limb.
  float gain_to_reach_;
  Split best_{};

  std::array<SplitRule, kCapacity> rules_;
  std::array<Sum, kCapacity> left_;
  std::array<double, kCapacity> left_g_;
  std::array<double, kCapacity> left_h_;
  std::array<double, kCapacity> right_g_;
  std::array<double, kCapacity> right_h_;
  std::array<float, kCapacity> gains_;
};

template <typename Integer>
Split BestSplit(const NodeSearch& node, Range columns, float gain_to_reach) {
  SplitBatch<Integer> batch(node, gain_to_reach);
  for (auto column = static_cast<uint32_t>(columns.begin); column < columns.end; ++column) {
    if (node.columns[column].is_categorical || !node.Allows(column)) continue;
    batch.Scan(node.Column<Integer>(column), node.policies[column]);
  }
  return batch.best();
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

Split BestNumericSplit(SimdTarget target, const NodeSearch& node, Range columns,
                       float gain_to_reach) {
  return node.grid.limbs == 1
             ? RB_DISPATCH(target, BestSplit<int64_t>)(node, columns, gain_to_reach)
             : RB_DISPATCH(target, BestSplit<Int128>)(node, columns, gain_to_reach);
}

}  // namespace reproboost::cpu
#endif
