#include "src/backend/cpu/split_kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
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

constexpr size_t kChunkBins = 64;

// Rules out most chunks of bins without a division, so that few gains need be worked out.
//
// Whatever its weight, a side's score is at most G^2 / (H + lambda), but for its roundings to
// float. Those are relative errors of a few 2^-24, and absolute ones of up to H + lambda + 1 of the
// smallest float. The threshold allows for several times as much.
class Sieve {
 public:
  explicit Sieve(const NodeSearch& node)
      : total_(node.total.As<int64_t>()),
        units_(node.grid.ToReal(LimbSum{1, 1})),
        params_(node.params),
        parent_score_(node.Scorer().parent_score()),
        underflow_((node.grid.ToReal(total_).h + 2.0 * params_.lambda + 4) * 0x1p-147) {}

  // Sums the bins onto `before`, and returns whether a split beside one may reach the gain.
  bool Passes(const LimbSum* bins, size_t count, LimbSum& before, LimbSum missing, double gain) {
    LimbSum sum = before;
    LimbSum any{};
    for (size_t i = 0; i < count; ++i) {
      const LimbSum bin = bins[i];
      any = {any.g | bin.g, any.h | bin.h};
      sum += bin;
      running_[i] = sum;
    }
    const LimbSum first = std::exchange(before, sum);
    if (any.IsZero()) return false;
    std::fill_n(&running_[count], hn::Lanes(Wide()), sum);
    const double threshold =
        parent_score_ + gain - (std::abs(parent_score_) + gain) * 0x1p-19 - underflow_;
    if (Reaches(count, {}, threshold)) return true;
    if (missing.IsZero()) return false;
    running_[count - 1] = first;  // With missing on the left, the splits lie below their bins.
    return Reaches(count, missing, threshold);
  }

 private:
  using Wide = hn::ScalableTag<int64_t>;

  bool Reaches(size_t count, LimbSum missing, double threshold) const {
    const Wide wide;
    const hn::ScalableTag<double> real;
    const auto lambda = hn::Set(real, params_.lambda);
    const auto g_unit_squared = hn::Set(real, units_.g * units_.g);
    const auto h_unit = hn::Set(real, units_.h);
    const auto lightest = hn::Set(real, std::max<double>(params_.min_child_weight, units_.h));
    auto found = hn::MaskFalse(real);
    for (size_t i = 0; i < count; i += hn::Lanes(wide)) {
      hn::Vec<Wide> g;
      hn::Vec<Wide> h;
      hn::LoadInterleaved2(wide, &running_[i].g, g, h);
      g = hn::Add(g, hn::Set(wide, missing.g));
      h = hn::Add(h, hn::Set(wide, missing.h));
      const auto left_g = hn::ConvertTo(real, g);
      const auto right_g = hn::ConvertTo(real, hn::Sub(hn::Set(wide, total_.g), g));
      const auto left_h = hn::Mul(hn::ConvertTo(real, h), h_unit);
      const auto right_h =
          hn::Mul(hn::ConvertTo(real, hn::Sub(hn::Set(wide, total_.h), h)), h_unit);
      const auto left = hn::Add(left_h, lambda);
      const auto right = hn::Add(right_h, lambda);
      const auto scores = hn::Add(hn::Mul(hn::Mul(left_g, left_g), right),
                                  hn::Mul(hn::Mul(right_g, right_g), left));
      const auto needed = hn::Mul(hn::Set(real, threshold), hn::Mul(left, right));
      found = hn::Or(found, hn::And(hn::Ge(hn::Mul(scores, g_unit_squared), needed),
                                    hn::Ge(hn::Min(left_h, right_h), lightest)));
    }
    return !hn::AllFalse(real, found);
  }

  LimbSum total_;
  RealSum units_;
  SplitParams params_;
  double parent_score_;
  double underflow_;
  std::array<LimbSum, kChunkBins + hn::MaxLanes(Wide())> running_;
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
      const Sum start = before;
      if constexpr (std::is_same_v<Sum, LimbSum>) {
        const LimbSum* sums = column.histogram + column.bins.first_slot + chunk.begin;
        const float gain = std::max(gain_to_reach_, best_.candidate.gain);
        if (!sieve_.Passes(sums, chunk.size(), before, missing, gain)) continue;
      }
      size_t count = 0;
      before = column.ForEachSplit(chunk, start, missing, [&](SplitRule rule, Sum left) {
        rules_[count] = rule;
        left_[count++] = left;
      });
      KeepBest(count, policy);
    }
  }

  const Split& best() const { return best_; }

 private:
  static constexpr size_t kCapacity = 2 * kChunkBins;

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
