#pragma once

#include <boost/hash2/sha2.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace reproboost {

// SHA-256 over a sequence of values, little-endian.
class Hasher {
 public:
  void AddInteger(uint64_t value) { state_.update(&value, sizeof(value)); }
  void AddFloat(float value) { state_.update(&value, sizeof(value)); }
  void AddBytes(std::span<const std::byte> bytes) { state_.update(bytes.data(), bytes.size()); }
  // Its length, then its bytes.
  void AddText(std::string_view text);

  // Ends the sequence.
  std::string Hex();

 private:
  boost::hash2::sha2_256 state_;
};

}  // namespace reproboost
