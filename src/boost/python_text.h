// Values as Python writes them. Early stopping stores its state in these spellings, which stored
// models depend on, so they never change.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reproboost {

// repr(value), such as 0.25, 3.0, 1e-05 or nan.
std::string PythonDecimal(double value);

// value.hex(), such as 0x1.8000000000000p+1, and its inverse.
std::string PythonHex(double value);
std::optional<double> ParsePythonHex(std::string_view text);

// repr(text), of UTF-8. Python also escapes what its own version of Unicode has not yet assigned,
// where this does not.
std::string PythonQuoted(std::string_view text);

}  // namespace reproboost
