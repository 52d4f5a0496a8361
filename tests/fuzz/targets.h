// Each target makes an input for the C API, and returns whether it was accepted. It throws
// std::logic_error if the library has misbehaved in a way that the sanitizers cannot see.
#pragma once

#include <array>

#include "tests/fuzz/choices.h"

namespace reproboost::fuzz {

bool TryModel(Choices& choices);
bool TryJsonModel(Choices& choices);
bool TryManifest(Choices& choices);
bool TryStoppingState(Choices& choices);
bool TryParams(Choices& choices);
bool TryCsr(Choices& choices);
bool TryExtras(Choices& choices);

struct Target {
  const char* name;
  bool (*run)(Choices&);
};

inline constexpr auto kTargets = std::to_array<Target>({{"model", TryModel},
                                                        {"json_model", TryJsonModel},
                                                        {"manifest", TryManifest},
                                                        {"stopping_state", TryStoppingState},
                                                        {"params", TryParams},
                                                        {"extras", TryExtras},
                                                        {"csr", TryCsr}});

}  // namespace reproboost::fuzz
