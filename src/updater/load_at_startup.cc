// For hosts that only link or open the library, and so have no call that could fail.
#include <cstdio>
#include <exception>

#include "src/updater/loader.h"

namespace {

__attribute__((constructor)) void Load() {
  try {
    reproboost::LoadUpdater();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "reproboost: %s\n", error.what());
  }
}

}  // namespace
