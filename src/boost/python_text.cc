#include "src/boost/python_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

// First and last: controls, formats, separators but the space, private use and noncharacters.
constexpr auto kUnprintable = std::to_array<std::pair<uint32_t, uint32_t>>(
    {{0x0, 0x1F},        {0x7F, 0xA0},       {0xAD, 0xAD},       {0x600, 0x605},
     {0x61C, 0x61C},     {0x6DD, 0x6DD},     {0x70F, 0x70F},     {0x890, 0x891},
     {0x8E2, 0x8E2},     {0x1680, 0x1680},   {0x180E, 0x180E},   {0x2000, 0x200F},
     {0x2028, 0x202F},   {0x205F, 0x206F},   {0x3000, 0x3000},   {0xD800, 0xF8FF},
     {0xFDD0, 0xFDEF},   {0xFEFF, 0xFEFF},   {0xFFF0, 0xFFFB},   {0xFFFE, 0xFFFF},
     {0x110BD, 0x110BD}, {0x110CD, 0x110CD}, {0x13430, 0x1343F}, {0x1BCA0, 0x1BCA3},
     {0x1D173, 0x1D17A}, {0xE0000, 0xE00FF}, {0xE01F0, 0x10FFFF}});

bool IsPrintable(uint32_t code) {
  return std::ranges::none_of(
      kUnprintable, [&](auto range) { return range.first <= code && code <= range.second; });
}

std::string HexDigits(uint64_t value, size_t count) {
  std::string digits(count, '0');
  for (size_t place = count; place-- > 0; value >>= 4)
    digits[place] = "0123456789abcdef"[value & 15];
  return digits;
}

std::string ShortestDigits(double value, std::chars_format format) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr};
}

uint32_t CodePointOf(std::string_view character) {
  const auto first = static_cast<uint8_t>(character.front());
  uint32_t code = first & (0x7F >> std::countl_one(first));
  for (const char next : character.substr(1)) code = code << 6 | (next & 0x3F);
  return code;
}

std::string Escaped(std::string_view character, char quote) {
  if (character == "\t") return "\\t";
  if (character == "\n") return "\\n";
  if (character == "\r") return "\\r";
  if (character == "\\" || character.front() == quote) return Concat('\\', character);
  const uint32_t code = CodePointOf(character);
  if (IsPrintable(code)) return std::string(character);
  if (code <= 0xFF) return "\\x" + HexDigits(code, 2);
  return code <= 0xFFFF ? "\\u" + HexDigits(code, 4) : "\\U" + HexDigits(code, 8);
}

}  // namespace

std::string PythonDecimal(double value) {
  if (std::isnan(value)) return "nan";
  if (value != 0 && (std::abs(value) < 1e-4 || std::abs(value) >= 1e16)) {
    return ShortestDigits(value, std::chars_format::scientific);
  }
  const std::string text = ShortestDigits(value, std::chars_format::fixed);
  return text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string PythonHex(double value) {
  if (!std::isfinite(value)) return PythonDecimal(value);
  const char* sign = std::signbit(value) ? "-" : "";
  if (value == 0) return Concat(sign, "0x0.0p+0");
  const auto bits = std::bit_cast<uint64_t>(value);
  const auto biased = static_cast<int>(bits >> 52 & 0x7FF);
  return Concat(sign, biased == 0 ? "0x0." : "0x1.", HexDigits(bits, 13), "p", std::showpos,
                std::max(biased, 1) - 1023);
}

std::optional<double> ParsePythonHex(std::string_view text) {
  std::string digits(text);
  if (const size_t prefix = digits.find("0x"); prefix != std::string::npos) digits.erase(prefix, 2);
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::hex);
  return PythonHex(value) == text ? std::optional(value) : std::nullopt;
}

std::string PythonQuoted(std::string_view text) {
  const auto has = [&](char mark) { return text.find(mark) != std::string_view::npos; };
  const char quote = has('\'') && !has('"') ? '"' : '\'';
  std::string quoted(1, quote);
  while (!text.empty()) {
    const int length = std::max(std::countl_one(static_cast<uint8_t>(text.front())), 1);
    const std::string_view character = text.substr(0, length);
    quoted += Escaped(character, quote);
    text.remove_prefix(character.size());
  }
  return quoted + quote;
}

}  // namespace reproboost
