#include "src/model/document.h"

#include <string>
#include <utility>

#include "src/runtime/limits.h"
#include "src/runtime/number_text.h"

namespace reproboost {
namespace {

// The library's own builder has no limits, and in UBJSON a few bytes can declare any length.
class BoundedBuilder final : public Json::json_sax_t {
 public:
  BoundedBuilder(Json& root, size_t bytes) : next_(&root), values_left_(bytes) {}

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return Add(value); }
  bool string(std::string& value) override { return Add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return Add(nullptr); }

  bool start_object(size_t size) override { return Open(Json::object(), size); }
  bool start_array(size_t size) override { return Open(Json::array(), size); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    const auto [member, is_new] = open_.back()->emplace(name, nullptr);
    // Readers disagree on which of the two counts.
    if (!is_new) throw Malformed("the key '", name, "' is given twice");
    next_ = &*member;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    throw Malformed(error.what());
  }

 private:
  bool Add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool Open(Json container, size_t size) {
    constexpr size_t kUndeclared = ~size_t{0};
    if (open_.size() == kMaxNesting) {
      throw Malformed("it is nested deeper than the limit of ", kMaxNesting);
    }
    if (size != kUndeclared) {
      if (size > values_left_) throw Malformed("it declares more values than it has bytes");
      values_left_ -= size;
      if (container.is_array()) container.get_ref<Json::array_t&>().reserve(size);
    }
    Add(std::move(container));
    open_.push_back(next_);
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  Json* next_;
  size_t values_left_;
  std::vector<Json*> open_;
};

// Json's destructor allocates unless it is empty, which ends the process if memory has run out.
void EmptyOut(Json& json) {
  if (!json.is_structured()) return;
  for (Json& child : json) EmptyOut(child);
  json.clear();
}

void CheckSize(std::string_view bytes) {
  if (bytes.size() <= kMaxModelBytes) return;
  throw Malformed("it has ", bytes.size(), " bytes; the limit is ", kMaxModelBytes);
}

}  // namespace

Document::~Document() { EmptyOut(root_); }

Document Document::Parse(std::string_view bytes, Json::input_format_t format) {
  CheckSize(bytes);
  Document document;
  BoundedBuilder builder(document.root_, bytes.size());
  Json::sax_parse(bytes, &builder, format);
  return document;
}

Document Document::OfJson(std::string_view text) { return Parse(text, Json::input_format_t::json); }

Document Document::OfUbjson(std::string_view bytes) {
  return Parse(bytes, Json::input_format_t::ubjson);
}

Document Document::OutlineOfXgboostJson(std::string_view text) {
  CheckSize(text);
  std::string plain;
  plain.reserve(text.size());
  bool is_in_text = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (is_in_text && rest.size() > 1 && rest.front() == '\\') {
      plain += std::to_string(text[++at]);
    } else if (is_in_text && static_cast<int8_t>(rest.front()) < ' ') {
      plain += std::to_string(rest.front());
    } else if (!is_in_text && (rest.starts_with("NaN") || rest.starts_with("Infinity"))) {
      plain += "0.0";
      at += rest.starts_with("NaN") ? 2 : 7;
    } else {
      is_in_text ^= rest.front() == '"';
      plain += rest.front();
    }
  }
  return OfJson(plain);
}

const Json::array_t& ListAt(const Json& object, const char* key) {
  if (!object.at(key).is_array()) throw Malformed(key, " is not a list");
  return object.at(key).get_ref<const Json::array_t&>();
}

std::vector<int64_t> IntegersAt(const Json& object, const char* key, int64_t lowest,
                                int64_t highest) {
  std::vector<int64_t> integers;
  for (const Json& item : ListAt(object, key)) {
    const bool is_whole = item.is_number_integer() || item.is_boolean();
    const int64_t value = item.is_number_integer() ? item.get<int64_t>() : int64_t{item == true};
    if (!is_whole || value < lowest || value > highest) {
      throw Malformed("entry ", integers.size(), " of ", key, " is not a whole number from ",
                      lowest, " to ", highest);
    }
    integers.push_back(value);
  }
  return integers;
}

size_t CountInText(const Json& object, const char* key, size_t limit) {
  const auto text = object.at(key).get<std::string>();
  const std::optional<size_t> count = ParseNumber<size_t>(text);
  if (!count) throw Malformed(key, " is '", text, "', which is not a count");
  if (*count > limit) throw Malformed(key, " is ", *count, "; the limit is ", limit);
  return *count;
}

}  // namespace reproboost
