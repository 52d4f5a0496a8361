#include "src/conformance/implementations/float_modes.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <fpu_control.h>
#endif

namespace reproboost {
namespace {

void FlushDenormals() {
#ifdef __x86_64__
  constexpr unsigned kFlushInputsAndResults = 0x8040;
  _mm_setcsr(FloatControls() | kFlushInputsAndResults);
#else
  constexpr unsigned kFlushToZero = 1U << 24;
  _FPU_SETCW(FloatControls() | kFlushToZero);
#endif
}

void SetOnTeam(const FloatMode& mode, int threads) {
#pragma omp parallel num_threads(threads)
  {
    std::fesetenv(FE_DFL_ENV);
    std::fesetround(mode.rounding);
    if (mode.flushes_denormals) FlushDenormals();
  }
}

}  // namespace

unsigned FloatControls() {
#ifdef __x86_64__
  return _mm_getcsr();
#else
  fpu_control_t controls = 0;
  _FPU_GETCW(controls);
  return controls;
#endif
}

ScopedFloatMode::ScopedFloatMode(const FloatMode& mode, int threads) : threads_(threads) {
  SetOnTeam(mode, threads);
}

ScopedFloatMode::~ScopedFloatMode() { SetOnTeam(kFloatModes.front(), threads_); }

}  // namespace reproboost
