// Numbers to and from text, exactly and in any locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reproboost {

// Empty unless all of the text, but for spaces around it, is one number in range.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  Number number{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// One or more, between commas, with or without brackets or parentheses around them.
inline std::optional<std::vector<float>> ParseFloats(std::string_view text) {
  if ((text.starts_with('[') && text.ends_with(']')) ||
      (text.starts_with('(') && text.ends_with(')'))) {
    text = text.substr(1, text.size() - (text.ends_with(",)") ? 3 : 2));
  }
  std::vector<float> values;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(',', begin), text.size());
    const std::optional<float> value = ParseNumber<float>(text.substr(begin, end - begin));
    if (!value) return std::nullopt;
    values.push_back(*value);
    begin = end + 1;
  }
  return values;
}

// The fewest digits that read back as the same floats, between commas.
inline std::string FloatsText(std::span<const float> values,
                              std::chars_format format = std::chars_format::general) {
  std::string text;
  for (const float value : values) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), value, format);
    if (!text.empty()) text += ',';
    text += digits.data();
  }
  return text;
}

inline std::string FloatText(float value) { return FloatsText(std::span(&value, 1)); }

}  // namespace reproboost
