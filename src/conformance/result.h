#pragma once

#include <array>
#include <string>
#include <string_view>

namespace reproboost::check {

enum class State {
  kPassed,
  kFailed,
  kSkipped,        // It cannot run here, or was asked not to.
  kUnimplemented,  // The back end says that it lacks something the case needs.
  kUntested,       // It was only listed, or is too large for the emulator.
};

inline constexpr auto kStateNames =
    std::to_array<std::string_view>({"PASSED", "FAILED", "SKIPPED", "UNIMPLEMENTED", "UNTESTED"});

struct Verdict {
  State state;
  std::string reason = {};
};

struct Result {
  std::string stage;
  std::string configuration;
  std::string implementation;
  Verdict verdict;
  std::string command;  // Runs just this case.
};

}  // namespace reproboost::check
