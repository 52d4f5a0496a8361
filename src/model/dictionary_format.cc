#include "src/model/dictionary_format.h"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <numeric>
#include <stdexcept>
#include <string>

namespace reproboost {
namespace {

using enum ElementType;

// XGBoost numbers these from kFirstTypeNumber.
constexpr std::array kIntegerTypes = {kInt8,  kUInt8,  kInt16, kUInt16,
                                      kInt32, kUInt32, kInt64, kUInt64};
constexpr int kFirstTypeNumber = 9;

Dictionary ReadDictionary(const nlohmann::json& column) {
  Dictionary dictionary;
  const auto values = column.at("values").get<std::vector<int64_t>>();
  if (column.contains("offsets")) {
    const auto offsets = column.at("offsets").get<std::vector<size_t>>();
    const std::string bytes(values.begin(), values.end());
    for (size_t i = 0; i + 1 < offsets.size(); ++i) {
      dictionary.values.emplace_back(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]));
    }
    return dictionary;
  }
  dictionary.integer_type = kIntegerTypes.at(column.at("type").get<size_t>() - kFirstTypeNumber);
  // UBJSON lacks these two types, so their bits are stored as signed numbers.
  int64_t mask = -1;
  if (dictionary.integer_type == kUInt16) mask = 0xFFFF;
  if (dictionary.integer_type == kUInt32) mask = 0xFFFFFFFF;
  for (const int64_t value : values) dictionary.values.emplace_back(value & mask);
  return dictionary;
}

// A column without categories is written as one without texts.
void WriteDictionary(const Dictionary& dictionary, UbjsonWriter& out) {
  if (!dictionary.empty() && !dictionary.is_text()) {
    const auto* type = std::ranges::find(kIntegerTypes, dictionary.integer_type);
    out.Key("type").Integer(kFirstTypeNumber + (type - kIntegerTypes.begin()));
    out.Key("values").Array(dictionary.values,
                            [&](const Category& value) { out.Integer(std::get<int64_t>(value)); });
    return;
  }
  std::vector<int8_t> bytes;
  std::vector<size_t> offsets(dictionary.empty() ? 0 : 1);
  for (const Category& value : dictionary.values) {
    const auto& text = std::get<std::string>(value);
    bytes.insert(bytes.end(), text.begin(), text.end());
    offsets.push_back(bytes.size());
  }
  if (bytes.size() > std::numeric_limits<int32_t>::max()) {
    Reject("a column's categories hold ", bytes.size(), " bytes, more than XGBoost can store");
  }
  out.Key("offsets").Integers(offsets);
  out.Key("values").Integers(bytes);
}

// XGBoost searches texts in this order, in which a byte has a sign.
bool IsSearchedEarlier(const Category& a, const Category& b) {
  if (!std::holds_alternative<std::string>(a)) return a < b;
  const auto as_signed = [](char byte) { return static_cast<int8_t>(byte); };
  return std::ranges::lexicographical_compare(std::get<std::string>(a), std::get<std::string>(b),
                                              {}, as_signed, as_signed);
}

}  // namespace

std::vector<Dictionary> ReadDictionaries(const nlohmann::json& ensemble) {
  std::vector<Dictionary> dictionaries;
  if (!ensemble.contains("cats")) return dictionaries;
  for (const nlohmann::json& column : ensemble.at("cats").at("enc")) {
    dictionaries.push_back(ReadDictionary(column));
  }
  return dictionaries;
}

void WriteDictionaries(const Schema& schema, UbjsonWriter& ensemble) {
  if (std::ranges::all_of(schema.dictionaries, &Dictionary::empty)) return;
  std::vector<CategoryCode> search_order;
  std::vector<size_t> starts = {0};
  for (const Dictionary& dictionary : schema.dictionaries) {
    starts.push_back(starts.back() + dictionary.values.size());
    search_order.resize(starts.back());
    const std::span own = std::span(search_order).last(dictionary.values.size());
    std::iota(own.begin(), own.end(), 0);
    std::ranges::sort(own, IsSearchedEarlier, [&](CategoryCode code) -> const Category& {
      return dictionary.values[code];
    });
  }
  ensemble.Key("cats").Object([&] {
    ensemble.Key("enc").Array(schema.dictionaries, [&](const Dictionary& dictionary) {
      ensemble.Object([&] { WriteDictionary(dictionary, ensemble); });
    });
    ensemble.Key("feature_segments").Integers(starts);
    ensemble.Key("sorted_idx").Integers(search_order);
  });
}

}  // namespace reproboost
