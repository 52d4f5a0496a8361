#include "src/backend/cpu/simd_target.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <cstdint>

namespace reproboost::cpu {
namespace {

TEST(SimdTargets, AreSupportedWhereHighwaySaysSo) {
  if (!__builtin_cpu_supports("aes")) GTEST_SKIP() << "Highway's library asks for AES too";
  constexpr auto kHighways =
      std::to_array<int64_t>({HWY_SCALAR | HWY_EMU128, HWY_SSE4, HWY_AVX2, HWY_AVX3});
  static_assert(kHighways.size() == kSimdTargets.size());
  for (const SimdTarget target : kSimdTargets) {
    const int64_t bits = kHighways.at(static_cast<size_t>(target));
    EXPECT_EQ(IsSupported(target), (hwy::SupportedTargets() & bits) != 0) << NameOf(target);
  }
}

}  // namespace
}  // namespace reproboost::cpu
