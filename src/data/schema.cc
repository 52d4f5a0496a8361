#include "src/data/schema.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

void CheckDictionary(const Schema& schema, size_t column) {
  const Dictionary& dictionary = schema.DictionaryOf(column);
  if (dictionary.empty()) return;
  if (!schema.IsCategorical(column)) {
    Reject(schema.Describe(column), " has categories, so its feature type must be 'c'");
  }
  CheckCategoryCount(schema.Describe(column), dictionary.values.size());
  const auto codes = FindCodes(dictionary.values, dictionary.values);
  for (size_t code = 0; code < codes.size(); ++code) {
    if (codes[code] != code) {
      Reject(schema.Describe(column), " lists the category ", Describe(dictionary.values[code]),
             " twice");
    }
  }
}

std::string KindOf(const Schema& schema, size_t column) {
  if (!schema.IsCategorical(column)) return "numbers";
  const Dictionary& dictionary = schema.DictionaryOf(column);
  if (dictionary.empty()) return "category codes without a list of categories";
  return dictionary.is_text() ? "text categories" : "integer categories";
}

}  // namespace

const Dictionary& Schema::DictionaryOf(size_t column) const {
  static const Dictionary none;
  return column < dictionaries.size() ? dictionaries[column] : none;
}

std::string DescribeColumn(std::span<const std::string> names, size_t column) {
  return names.empty() ? Concat("column ", column) : Concat("column '", names[column], "'");
}

std::vector<uint32_t> Schema::Ranks(FeatureOrder order) const {
  if (order == FeatureOrder::kName && names.empty()) {
    Reject("feature_order=name needs feature names, and there are none");
  }
  std::vector<uint32_t> by_rank(columns);
  std::iota(by_rank.begin(), by_rank.end(), 0);
  if (order == FeatureOrder::kPosition) return by_rank;
  std::ranges::stable_sort(by_rank, [&](uint32_t a, uint32_t b) { return names[a] < names[b]; });
  std::vector<uint32_t> ranks(columns);
  for (uint32_t rank = 0; rank < columns; ++rank) ranks[by_rank[rank]] = rank;
  return ranks;
}

void Schema::Check() const {
  for (const auto& [name, size] : {std::pair{"feature_names", names.size()},
                                   {"feature_types", types.size()},
                                   {"categories", dictionaries.size()}}) {
    if (size != 0 && size != columns) {
      Reject(name, " has ", size, " entries, but the data has ", columns, " columns");
    }
  }
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) Reject("feature name '", name, "' is used twice; rename one");
    if (name.find_first_of("[]<") != std::string::npos) {
      Reject("feature name '", name, "' has a [, ] or <, which XGBoost refuses; rename it");
    }
  }
  for (size_t column = 0; column < types.size(); ++column) {
    const std::string& type = types[column];
    if (type != "float" && type != "int" && type != "q" && type != "i" && type != "c") {
      Reject(Describe(column), " has the unknown feature type '", type,
             "'; use float, int, q, i or c");
    }
  }
  for (size_t column = 0; column < dictionaries.size(); ++column) CheckDictionary(*this, column);
}

void RequireSameColumns(const Schema& model, const Schema& data,
                        const std::function<bool(size_t)>& is_idle) {
  if (data.columns != model.columns) {
    Reject("the data has ", data.columns, " columns, but the model has ", model.columns);
  }
  if (!model.names.empty() && data.names.empty()) {
    Reject("the data has no feature names, but the model has");
  }
  for (size_t column = 0; column < model.columns; ++column) {
    if (!model.names.empty() && model.names[column] != data.names[column]) {
      Reject("column ", column, " is '", data.names[column], "' in the data, but '",
             model.names[column], "' in the model");
    }
    if (KindOf(model, column) != KindOf(data, column)) {
      if (model.IsCategorical(column) && data.IsCategorical(column) && is_idle(column)) continue;
      const bool needs_codes = model.IsCategorical(column) && model.DictionaryOf(column).empty();
      Reject(data.Describe(column), " holds ", KindOf(data, column), " in the data, but ",
             KindOf(model, column), " in the model",
             needs_codes ? "; pass the codes that it was trained on, with the feature type c" : "");
    }
  }
}

}  // namespace reproboost
