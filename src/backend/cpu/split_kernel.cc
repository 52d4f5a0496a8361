#include "src/backend/cpu/split_kernel.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/split_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "src/backend/cpu/sieve-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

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
        sieve_.Sift(
            sums, before, missing, std::max(gain_to_reach_, best_.candidate.gain),
            [&](size_t i, Sum below) {
              column.ForEachSplit({chunk.begin + i, chunk.begin + i + 1}, below, missing, collect);
            },
            [&] {
              KeepBest(std::exchange(count, 0), policy);
              return best_.candidate.gain;
            });
      } else {
        before = column.ForEachSplit(chunk, before, missing, collect);
        KeepBest(count, policy);
      }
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
