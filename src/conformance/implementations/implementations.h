// Every back end there is to test, whether or not this machine can run it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "src/backend/backend.h"

namespace reproboost {

inline constexpr std::string_view kEmulatedBackend = "cuda-emulated";

struct Implementation {
  std::string backend;  // cpu, cuda or cuda-emulated.
  std::string name;     // Such as cpu:avx2. An opened back end knows better, as in cuda:sm_90.

  // The `device` parameter that reaches it, if there is one.
  std::string device;

  // Throws kNoDevice, with the reason, if it cannot run here. The variant picks a launch geometry
  // and the emulator's schedule; 0 has the geometry that users get.
  std::function<std::unique_ptr<Backend>(const Context&, uint64_t variant)> open;
};

// The CPU's targets come from the plainest to the widest.
std::vector<Implementation> Implementations();

}  // namespace reproboost
