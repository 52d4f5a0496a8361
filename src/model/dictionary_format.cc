#include "src/model/dictionary_format.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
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

// XGBoost 3.5 moved the bytes of texts to this key, and searches them as unsigned. Before that they
// were signed `values`, which it still reads, with a warning.
constexpr const char* kUnsignedBytes = "utf8_bytes";

std::string BytesAt(const Json& column, const char* key) {
  const auto bytes = IntegersAt(column, key, INT8_MIN, UINT8_MAX);
  return {bytes.begin(), bytes.end()};
}

Dictionary ReadTexts(const Json& column) {
  const std::string bytes =
      BytesAt(column, column.contains(kUnsignedBytes) ? kUnsignedBytes : "values");
  if (column.contains("values") && BytesAt(column, "values") != bytes) {
    throw Malformed("it has two lists of one column's categories, which differ");
  }
  const auto offsets = IntegersAt(column, "offsets", 0, std::ssize(bytes));
  if (!std::ranges::is_sorted(offsets)) throw Malformed("the offsets of categories descend");
  Dictionary dictionary;
  for (size_t i = 0; i + 1 < offsets.size(); ++i) {
    dictionary.values.emplace_back(bytes.substr(offsets[i], offsets[i + 1] - offsets[i]));
  }
  return dictionary;
}

Dictionary ReadDictionary(const Json& column) {
  if (column.contains("offsets")) return ReadTexts(column);
  Dictionary dictionary;
  const auto values = IntegersAt(column, "values", INT64_MIN, INT64_MAX);
  const Json& type = column.at("type");
  const size_t index = type.is_number_integer() ? type.get<size_t>() - kFirstTypeNumber : SIZE_MAX;
  if (index >= kIntegerTypes.size()) throw Malformed("some categories have an unknown type");
  dictionary.integer_type = kIntegerTypes[index];
  // UBJSON lacks these two types, so their bits are stored as signed numbers.
  int64_t mask = -1;
  if (dictionary.integer_type == kUInt16) mask = 0xFFFF;
  if (dictionary.integer_type == kUInt32) mask = 0xFFFFFFFF;
  for (const int64_t value : values) dictionary.values.emplace_back(value & mask);
  return dictionary;
}

// XGBoost up to 3.4 searches texts in this order, in which a byte has a sign.
bool IsSearchedEarlier(const Category& a, const Category& b) {
  if (!std::holds_alternative<std::string>(a)) return a < b;
  const auto as_signed = [](char byte) { return static_cast<int8_t>(byte); };
  return std::ranges::lexicographical_compare(std::get<std::string>(a), std::get<std::string>(b),
                                              {}, as_signed, as_signed);
}

// In every order that a reader of this list may search it in.
bool LeadsToAll(std::span<const int64_t> order, const Dictionary& dictionary, const Json& listed) {
  const auto ascends = [&](auto is_earlier) {
    return std::ranges::adjacent_find(order, [&](int64_t a, int64_t b) {
             return !is_earlier(dictionary.values[a], dictionary.values[b]);
           }) == order.end();
  };
  if (dictionary.integer_type == kUInt64) {
    return ascends([](const Category& a, const Category& b) {
      return static_cast<uint64_t>(std::get<int64_t>(a)) <
             static_cast<uint64_t>(std::get<int64_t>(b));
    });
  }
  return (!listed.contains("values") || ascends(IsSearchedEarlier)) &&
         (!listed.contains(kUnsignedBytes) || ascends(std::less<>()));
}

// XGBoost finds a frame's categories through this index.
std::vector<size_t> MisindexedColumns(const Json& cats, std::span<const Dictionary> dictionaries) {
  const auto order = IntegersAt(cats, "sorted_idx", 0, kMaxCategories - 1);
  std::vector<int64_t> starts = {0};
  for (const Dictionary& own : dictionaries)
    starts.push_back(starts.back() + std::ssize(own.values));
  const auto misfit = [] { return Malformed("the index of its categories does not fit them"); };
  if (starts.back() != std::ssize(order) ||
      starts != IntegersAt(cats, "feature_segments", 0, INT32_MAX)) {
    throw misfit();
  }
  std::vector<size_t> misindexed;
  for (size_t column = 0; column < dictionaries.size(); ++column) {
    const int64_t size = starts[column + 1] - starts[column];
    const auto own = std::span(order).subspan(starts[column], size);
    if (std::ranges::any_of(own, [=](int64_t code) { return code >= size; })) throw misfit();
    if (!LeadsToAll(own, dictionaries[column], cats.at("enc").at(column)))
      misindexed.push_back(column);
  }
  return misindexed;
}

// A column without categories is written as one without texts.
void WriteDictionary(const Dictionary& dictionary, std::span<const CategoryCode> search_order,
                     UbjsonWriter& out) {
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
  // Only if one order serves both ways of searching, as it does for ASCII.
  if (std::ranges::is_sorted(search_order, {}, [&](CategoryCode code) -> const Category& {
        return dictionary.values[code];
      })) {
    out.Key(kUnsignedBytes).Numbers(bytes, [](int8_t byte) { return static_cast<uint8_t>(byte); });
  }
}

}  // namespace

void ReadDictionaries(const Json& ensemble, Model& model) {
  if (!ensemble.contains("cats")) return;
  const Json& cats = ensemble.at("cats");
  std::vector<Dictionary>& dictionaries = model.schema.dictionaries;
  for (const Json& column : ListAt(cats, "enc")) dictionaries.push_back(ReadDictionary(column));
  if (dictionaries.empty()) return;
  if (dictionaries.size() != model.schema.columns) {
    throw Malformed("it has categories for ", dictionaries.size(), " of ", model.schema.columns,
                    " columns");
  }
  model.misindexed_columns = MisindexedColumns(cats, dictionaries);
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
      const size_t start = starts[&dictionary - schema.dictionaries.data()];
      const std::span own = std::span(search_order).subspan(start, dictionary.values.size());
      ensemble.Object([&] { WriteDictionary(dictionary, own, ensemble); });
    });
    ensemble.Key("feature_segments").Integers(starts);
    ensemble.Key("sorted_idx").Integers(search_order);
  });
}

}  // namespace reproboost
