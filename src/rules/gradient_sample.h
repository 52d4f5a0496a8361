// XGBoost's sampling_method=gradient_based, for host and device. A row is kept with a chance in
// proportion to the *size* of its gradients, which are then divided by that chance.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <cfloat>
#include "src/numeric/fixed_point.h"
#include "src/numeric/hash.h"

namespace reproboost {

// By the leading bits of a size: the rows (g), and the sum of their significands (h).
inline constexpr int kSizeSlotShift = 21;
inline constexpr size_t kSizeSlots = size_t{1} << (31 - kSizeSlotShift);
using SizeTally = std::array<LimbSum, kSizeSlots>;

struct SizeVote {
  uint32_t slot;
  Limb amount;
};

// A row's size is the root of the sum of this over its outputs.
RB_HOST_DEVICE double SquaredSize(GradientPair pair) {
  return double{pair.g} * pair.g + 0.1 * pair.h * pair.h;
}

RB_HOST_DEVICE float SizeOf(double squared) {
  const double size = ::sqrt(squared);
  return size < FLT_MAX ? static_cast<float>(size) : FLT_MAX;
}

// A row without gradients does not count.
RB_HOST_DEVICE SizeVote VoteOf(float size) {
  constexpr uint32_t kHiddenBit = 1U << 23;
  const auto bits = BitCast<uint32_t>(size);
  const uint32_t significand = bits < kHiddenBit ? bits : kHiddenBit | (bits % kHiddenBit);
  return {bits >> kSizeSlotShift, {bits != 0 ? 1 : 0, static_cast<int32_t>(significand)}};
}

struct GradientSample {
  // So that about that share of the rows stay, if a slot's rows are all taken to have its mean
  // size.
  GradientSample(const SizeTally& tally, size_t rows, float share, uint64_t row_stream);

  // What the row's gradients are multiplied by.
  RB_HOST_DEVICE float Factor(float size, uint64_t row_key) const {
    if (size >= threshold) return 1;
    const double chance = size / threshold;
    return ShareOfHash(Extend(stream, row_key)) <= chance ? static_cast<float>(1 / chance) : 0;
  }

  uint64_t stream;
  double threshold = 0;  // From this size on, a row is always kept.
};

}  // namespace reproboost
