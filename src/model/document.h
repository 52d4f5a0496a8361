// JSON and UBJSON from outside, read in memory and time in proportion to their size.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "src/runtime/error.h"

namespace reproboost {

using Json = nlohmann::json;

// What is wrong inside a document. ReadingAs says which document.
class Malformed : public std::runtime_error {
 public:
  template <typename... Parts>
  explicit Malformed(const Parts&... parts) : std::runtime_error(Concat(parts...)) {}
};

// Runs `read`, and puts `lead` before any complaint about the document.
template <typename Read>
auto ReadingAs(std::string_view lead, Read read) {
  try {
    return read();
  } catch (const Malformed& error) {
    Fail(ErrorKind::kInvalidModel, lead, ": ", error.what());
  } catch (const Json::exception& error) {
    Fail(ErrorKind::kInvalidModel, lead, ": ", error.what());
  }
}

class Document {
 public:
  static Document OfJson(std::string_view text);
  static Document OfUbjson(std::string_view bytes);
  // XGBoost's JSON also has NaN, Infinity and any bytes in a text. This has stand-ins for those,
  // and so shows only the structure.
  static Document OutlineOfXgboostJson(std::string_view text);

  Document(Document&&) = default;
  ~Document();

  const Json& root() const { return root_; }

 private:
  Document() = default;
  static Document Parse(std::string_view bytes, Json::input_format_t format);

  Json root_;
};

const Json::array_t& ListAt(const Json& object, const char* key);

// The library's own conversions would wrap around, or take a float.
std::vector<int64_t> IntegersAt(const Json& object, const char* key, int64_t lowest,
                                int64_t highest);

// XGBoost keeps its parameters as text.
size_t CountInText(const Json& object, const char* key, size_t limit);

}  // namespace reproboost
