#include "src/backend/cpu/gradient_kernels.h"

#include <array>
#include <variant>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/gradient_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

// Rows whose temporaries stay in the first-level cache.
constexpr size_t kStripRows = 256;

template <typename ChosenLoss>
void ComputeGradients(ChosenLoss loss, GradientJob job, Range rows) {
  for (size_t strip = 0; strip < rows.ChunkCount(kStripRows); ++strip) {
    StripGradients<kStripRows>(loss, job, rows.Chunk(kStripRows, strip));
  }
}

void AddVotes(std::span<const float> g, std::span<const float> h, ExponentVotes& votes) {
  // Neighbouring rows often share an exponent; separate tallies keep them from waiting in line.
  constexpr size_t kTallies = 4;
  std::array<ExponentVotes, kTallies> tallies{};
  std::array<int32_t, kStripRows> g_slots;
  std::array<int32_t, kStripRows> h_slots;
  std::array<int32_t, kStripRows> row_votes;

  const Range all{0, g.size()};
  for (size_t strip = 0; strip < all.ChunkCount(kStripRows); ++strip) {
    const Range rows = all.Chunk(kStripRows, strip);
    for (size_t i = 0; i < rows.size(); ++i) {
      g_slots[i] = ExponentSlot(g[rows.begin + i]);
      h_slots[i] = ExponentSlot(h[rows.begin + i]);
      row_votes[i] = Vote(h[rows.begin + i]);
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < rows.size(); ++i) {
      tallies[i % kTallies][g_slots[i]].g += row_votes[i];
      tallies[i % kTallies][h_slots[i]].h += row_votes[i];
    }
  }
  for (const ExponentVotes& tally : tallies) {
    for (size_t slot = 0; slot < votes.size(); ++slot) votes[slot] += tally[slot];
  }
}

LimbSum RoundGradients(std::span<const float> g, std::span<const float> h, Grid grid, int limb,
                       Limb* HWY_RESTRICT out) {
  int64_t g_sum = 0;
  int64_t h_sum = 0;
  for (size_t row = 0; row < g.size(); ++row) {
    const Limb rounded = RoundToLimb({g[row], h[row]}, grid, limb);
    out[row].g = rounded.g;
    out[row].h = rounded.h;
    g_sum += rounded.g;
    h_sum += rounded.h;
  }
  return {g_sum, h_sum};
}

LimbSum DropUnsampled(RowSample sample, std::span<const uint64_t> keys, Limb* HWY_RESTRICT limbs) {
  int64_t g_sum = 0;
  int64_t h_sum = 0;
  for (size_t row = 0; row < keys.size(); ++row) {
    const int32_t mask = sample.Keeps(keys[row]) ? -1 : 0;
    g_sum += limbs[row].g &= mask;
    h_sum += limbs[row].h &= mask;
  }
  return {g_sum, h_sum};
}

void EvaluateProbes(Probe probe, std::span<const float> inputs, float* HWY_RESTRICT out) {
  for (size_t i = 0; i < inputs.size(); ++i) out[i] = EvaluateProbe(probe, inputs[i]);
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void ComputeGradients(SimdTarget target, const Loss& loss, const GradientJob& job, Range rows) {
  std::visit(
      [&]<typename ChosenLoss>(const ChosenLoss& chosen) {
        RB_DISPATCH(target, ComputeGradients<ChosenLoss>)(chosen, job, rows);
      },
      loss);
}

void AddVotes(SimdTarget target, std::span<const float> g, std::span<const float> h,
              ExponentVotes& votes) {
  RB_DISPATCH(target, AddVotes)(g, h, votes);
}

LimbSum RoundGradients(SimdTarget target, std::span<const float> g, std::span<const float> h,
                       Grid grid, int limb, Limb* out) {
  return RB_DISPATCH(target, RoundGradients)(g, h, grid, limb, out);
}

LimbSum DropUnsampled(SimdTarget target, RowSample sample, std::span<const uint64_t> keys,
                      Limb* limbs) {
  return RB_DISPATCH(target, DropUnsampled)(sample, keys, limbs);
}

void EvaluateProbes(SimdTarget target, Probe probe, std::span<const float> inputs, float* out) {
  RB_DISPATCH(target, EvaluateProbes)(probe, inputs, out);
}

}  // namespace reproboost::cpu
#endif
