#pragma once

#include <cstddef>
#include <ostream>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "src/conformance/implementations/implementations.h"
#include "src/rules/algorithm.h"

namespace reproboost::check {

inline constexpr int kExitSame = 0;
inline constexpr int kExitDiffers = 1;
inline constexpr int kExitCannotRun = 2;

struct Options {
  static constexpr size_t kDefaultRepeats = 4;
  static constexpr const char* kDefaultStock = "3.4.2:cpu";

  std::string program;  // As it was called, for the commands that failures print.

  // Empty selects all. A back end is named as "cpu", or as one implementation, "cpu:avx2".
  std::vector<std::string> stages;
  std::vector<std::string> configurations;
  std::vector<std::string> backends;
  std::vector<std::string> skipped;
  std::vector<std::string> required;

  size_t algorithm_version = kDefaultAlgorithm.version;
  size_t repeats = kDefaultRepeats;
  std::string stock = kDefaultStock;
  std::string baselines_path;
  std::string write_baselines_path;
  bool list = false;
  bool json = false;
};

bool Names(std::span<const std::string> names, const Implementation& implementation);

// The options, or else the exit status after help or an error has been printed.
std::variant<Options, int> ParseOptions(const std::vector<std::string>& command_line,
                                        std::span<const Implementation> implementations,
                                        std::ostream& out, std::ostream& errors);

}  // namespace reproboost::check
