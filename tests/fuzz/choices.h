#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace reproboost::fuzz {

// Reads bytes as decisions, so that any bytes make a nearly valid input. Past their end, all are 0.
class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  size_t Below(size_t count) {
    size_t number = 0;
    for (size_t reach = count - 1; reach > 0 && !bytes_.empty(); reach >>= 8) {
      number = number << 8 | bytes_.front();
      bytes_ = bytes_.subspan(1);
    }
    return number % count;
  }

  bool OneIn(size_t count) { return Below(count) == count - 1; }

  template <typename T>
  T Among(std::initializer_list<T> options) {
    return options.begin()[Below(options.size())];
  }

  std::string Bytes(size_t most) {
    std::string text(Below(most + 1), '\0');
    for (char& byte : text) byte = static_cast<char>(Below(256));
    return text;
  }

  int64_t AwkwardInteger() {
    if (OneIn(2)) return static_cast<int64_t>(Below(12)) - 2;
    return Among<int64_t>({255, 256, 65536, 1 << 24, INT32_MAX, int64_t{INT32_MAX} + 1, INT32_MIN,
                           UINT32_MAX, (int64_t{1} << 32) + 1, INT64_MAX, INT64_MIN});
  }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace reproboost::fuzz
