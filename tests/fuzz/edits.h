#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "tests/fuzz/choices.h"

namespace reproboost::fuzz {

// Each makes from one to three edits.
std::string WithEditedBytes(std::string bytes, Choices& choices);
nlohmann::json WithEditedValues(nlohmann::json document, Choices& choices);

// The text of a parameter.
std::string AwkwardText(Choices& choices);

}  // namespace reproboost::fuzz
