#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using reproboost::fuzz::kTargets;
  reproboost::fuzz::Choices choices({bytes, size});
  kTargets[choices.Below(kTargets.size())].run(choices);
  return 0;
}
