#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace reproboost {

// Writes UBJSON, which holds a float as its bits. XGBoost reads only 64-bit lengths, and general
// libraries write the shortest that fits, so this is our own.
class UbjsonWriter {
 public:
  template <typename Members>
  void Object(Members write_members) {
    bytes_ += '{';
    write_members();
    bytes_ += '}';
  }

  template <typename Items, typename WriteItem>
  void Array(const Items& items, WriteItem write_item) {
    bytes_ += "[#";
    Length(std::size(items));
    for (const auto& item : items) write_item(item);
  }

  // An array that is not typed, which XGBoost converts to the type that it wants.
  template <typename Items>
  void Integers(const Items& items) {
    Array(items, [&](auto item) { Integer(static_cast<int64_t>(item)); });
  }

  // An array of the numbers number_of(item), which may be float, int32_t, int64_t or uint8_t.
  template <typename Items, typename NumberOf>
  void Numbers(const Items& items, NumberOf number_of) {
    using Number = decltype(number_of(*std::begin(items)));
    bytes_ += {'[', '$', Marker<Number>(), '#'};
    Length(std::size(items));
    char* out = Extend(std::size(items) * sizeof(Number));
    for (const auto& item : items) out = BigEndian(number_of(item), out);
  }

  UbjsonWriter& Key(std::string_view name) {
    Length(name.size());
    bytes_ += name;
    return *this;
  }

  void Text(std::string_view text) {
    bytes_ += 'S';
    Key(text);
  }

  void Integer(int64_t value) {
    bytes_ += Marker<int64_t>();
    BigEndian(value, Extend(sizeof(value)));
  }

  void Float(float value) {
    bytes_ += Marker<float>();
    BigEndian(value, Extend(sizeof(value)));
  }

  std::string Take() { return std::move(bytes_); }

 private:
  template <typename Number>
  static constexpr char Marker() {
    if (std::is_same_v<Number, float>) return 'd';
    if (std::is_same_v<Number, uint8_t>) return 'U';
    return sizeof(Number) == 4 ? 'l' : 'L';
  }

  void Length(size_t length) { Integer(static_cast<int64_t>(length)); }

  char* Extend(size_t count) {
    bytes_.resize(bytes_.size() + count);
    return bytes_.data() + (bytes_.size() - count);
  }

  // Returns the end of what it wrote.
  template <typename Number>
  static char* BigEndian(Number number, char* out) {
    static_assert(std::endian::native == std::endian::little);
    const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    return std::ranges::reverse_copy(bytes, out).out;
  }

  std::string bytes_;
};

}  // namespace reproboost
