// This test's own copy of the gradient kernels is compiled with contraction on, and takes the place
// of the library's. No macro shows contraction, so only the known answers can refuse such a build.
#include "src/backend/cpu/simd_target.h"
#include "src/boost/open_backend.h"
#include "tests/support/matchers.h"

namespace reproboost {
namespace {

TEST(FusedBuild, IsRefusedBeforeItsFirstUse) {
  if (cpu::NameOf(cpu::BestSimdTarget()) == "sse4") GTEST_SKIP() << "this CPU cannot fuse";
  EXPECT_THAT([] { OpenBackend({}, Context(1)); }, FailsWith("which must not be fused"));
}

}  // namespace
}  // namespace reproboost
