// Sums over all workers, of numbers that are wider than the words they exchange.
#pragma once

#include <array>
#include <cstdint>

#include "src/collective/workers.h"
#include "src/numeric/exact_sum.h"
#include "src/numeric/fixed_point.h"

namespace reproboost {

inline ExactSum JointSum(Workers& workers, const ExactSum& own) {
  ExactSum carried;
  carried.Merge(own.words());
  ExactSum total;
  total.Merge(workers.Sum(carried.words()));
  return total;
}

inline GradientSum JointSum(Workers& workers, GradientSum own) {
  constexpr int64_t kLimbMask = (int64_t{1} << kLimbBits) - 1;
  std::array<LimbSum, kMaxLimbs> limbs{};
  for (LimbSum& limb : std::span(limbs).first(kMaxLimbs - 1)) {
    limb = GradientSum{own.g & kLimbMask, own.h & kLimbMask}.As<int64_t>();
    own = {own.g >> kLimbBits, own.h >> kLimbBits};
  }
  limbs.back() = own.As<int64_t>();
  return CombineLimbs(workers.Sum(limbs).data(), 1, kMaxLimbs);
}

}  // namespace reproboost
