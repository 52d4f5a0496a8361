// Floating-point settings that a caller, or a library it loaded, may have left behind.
#pragma once

#include <array>
#include <cfenv>
#include <string_view>

namespace reproboost {

struct FloatMode {
  std::string_view name;
  int rounding;
  bool flushes_denormals;
};

inline constexpr auto kFloatModes = std::to_array<FloatMode>({
    {"default rounding", FE_TONEAREST, false},
    {"flush-to-zero", FE_TONEAREST, true},
    {"rounding up", FE_UPWARD, false},
    {"rounding down with flush-to-zero", FE_DOWNWARD, true},
    {"rounding toward zero", FE_TOWARDZERO, false},
});

// The processor's register that holds the mode.
unsigned FloatControls();

// Puts this thread, and the rest of an OpenMP team of that size, in the mode; then in the default.
class ScopedFloatMode {
 public:
  ScopedFloatMode(const FloatMode& mode, int threads);
  ~ScopedFloatMode();
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;

 private:
  int threads_;
};

}  // namespace reproboost
