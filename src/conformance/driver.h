// The conformance driver: every stage, on every configuration, on every back end.
#pragma once

#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "src/conformance/implementations/implementations.h"

namespace reproboost::check {

// The whole program, with its back ends as an argument so that tests can hand it faulty ones.
// Returns the exit status.
int RunDriver(const std::vector<std::string>& command_line,
              std::span<const Implementation> implementations, std::ostream& out,
              std::ostream& errors);

}  // namespace reproboost::check
