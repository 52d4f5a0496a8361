#include "src/conformance/implementations/float_modes.h"

#include <xmmintrin.h>

namespace reproboost {
namespace {

void SetOnTeam(const FloatMode& mode, int threads) {
  constexpr unsigned kFlushInputsAndResults = 0x8040;
#pragma omp parallel num_threads(threads)
  {
    std::fesetenv(FE_DFL_ENV);
    std::fesetround(mode.rounding);
    if (mode.flushes_denormals) _mm_setcsr(_mm_getcsr() | kFlushInputsAndResults);
  }
}

}  // namespace

ScopedFloatMode::ScopedFloatMode(const FloatMode& mode, int threads) : threads_(threads) {
  SetOnTeam(mode, threads);
}

ScopedFloatMode::~ScopedFloatMode() { SetOnTeam(kFloatModes.front(), threads_); }

}  // namespace reproboost
