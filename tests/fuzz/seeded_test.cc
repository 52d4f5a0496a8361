// A short run of each target on seeded bytes. docs/contributing.md has the command for a long one.
#include <gtest/gtest.h>

#include <vector>

#include "src/conformance/problems/random.h"
#include "tests/fuzz/targets.h"

namespace reproboost::fuzz {
namespace {

class Fuzz : public testing::TestWithParam<Target> {};

TEST_P(Fuzz, EveryInputIsTakenOrRefused) {
  constexpr size_t kInputs = 1500;
  size_t accepted = 0;
  for (size_t seed = 0; seed < kInputs; ++seed) {
    Random random(seed);
    std::vector<uint8_t> bytes(256);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.Below(256));
    Choices choices(bytes);
    ASSERT_NO_THROW(accepted += GetParam().run(choices) ? 1 : 0) << "seed " << seed;
  }
  // Or the inputs would reach little of the code.
  EXPECT_GT(accepted, kInputs / 20);
  EXPECT_GT(kInputs - accepted, kInputs / 20);
}

INSTANTIATE_TEST_SUITE_P(Seeded, Fuzz, testing::ValuesIn(kTargets),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace reproboost::fuzz
