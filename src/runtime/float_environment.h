#pragma once

#include <cfenv>

namespace reproboost {

// Puts this thread on round-to-nearest with denormals and no traps, and restores the caller's
// settings afterwards. Every entry point and every thread of a team holds one.
class ScopedFloatEnvironment {
 public:
  ScopedFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~ScopedFloatEnvironment() { std::fesetenv(&saved_); }

  ScopedFloatEnvironment(const ScopedFloatEnvironment&) = delete;
  ScopedFloatEnvironment& operator=(const ScopedFloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace reproboost
