#include "src/backend/cpu/sum_kernel.h"

#include <algorithm>

#include "src/backend/cpu/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/backend/cpu/sum_kernel.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reproboost::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBlockBits = 9;
constexpr size_t kBlock = size_t{1} << kBlockBits;

// If a block's exponents lie close enough together, a double holds every partial sum of it. No
// addition then rounds, so their order is free.
bool AddWithoutRounding(const float* block, ExactSum& sum) {
  constexpr uint32_t kWidestSpread = 53 - 24 - kBlockBits;
  uint32_t largest = 0;
  uint32_t below_smallest = ~uint32_t{0};  // Zeros wrap around, and so do not count.
  for (size_t i = 0; i < kBlock; ++i) {
    const uint32_t magnitude = BitCast<uint32_t>(block[i]) & 0x7FFFFFFFU;
    largest = magnitude > largest ? magnitude : largest;
    below_smallest = magnitude - 1 < below_smallest ? magnitude - 1 : below_smallest;
  }
  const uint32_t top = largest >> 23;
  if (top == 0xFF || top - ((below_smallest + 1) >> 23) > kWidestSpread) return false;

  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  const size_t lanes = hn::Lanes(wide);
  const auto at = [&](size_t i)
                      HWY_ATTR { return hn::PromoteTo(wide, hn::LoadU(narrow, block + i)); };
  auto total = hn::Zero(wide);
  for (size_t i = 0; i < kBlock; i += 4 * lanes) {
    __builtin_prefetch(block + 2 * kBlock + i);
    __builtin_prefetch(block + 2 * kBlock + i + 2 * lanes);
    total = hn::Add(total, hn::Add(hn::Add(at(i), at(i + lanes)),
                                   hn::Add(at(i + 2 * lanes), at(i + 3 * lanes))));
  }
  sum.Add(hn::ReduceSum(wide, total));
  return true;
}

void AddFloats(std::span<const float> terms, ExactSum& sum) {
  for (size_t first = 0; first < terms.size(); first += kBlock) {
    const auto block = terms.subspan(first, std::min(kBlock, terms.size() - first));
    if (block.size() == kBlock && AddWithoutRounding(block.data(), sum)) continue;
    for (const float term : block) sum.Add(term);
  }
}

uint64_t FingerprintNumbers(std::span<const float> values, uint64_t factor, uint64_t* by_row) {
  return AddNumberFingerprints(values, factor, by_row);
}

}  // namespace
}  // namespace reproboost::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reproboost::cpu {

void AddFloats(SimdTarget target, std::span<const float> terms, ExactSum& sum) {
  RB_DISPATCH(target, AddFloats)(terms, sum);
}

NumberFingerprinter NumberFingerprinterFor(SimdTarget target) {
  return RB_DISPATCH(target, FingerprintNumbers);
}

}  // namespace reproboost::cpu
#endif
