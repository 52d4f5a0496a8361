#include "src/data/categories.h"

#include <unordered_map>

namespace reproboost {

void Dictionary::Add(const Dictionary& more) {
  if (empty()) integer_type = more.integer_type;
  // The type must hold them all.
  if (!more.empty() && more.integer_type != integer_type) integer_type = ElementType::kInt64;
  if (more.values == values) return;
  const auto codes = FindCodes(more.values, values);
  for (size_t code = 0; code < codes.size(); ++code) {
    if (!codes[code]) values.push_back(more.values[code]);
  }
}

void CheckCategoryCount(const std::string& column, size_t count) {
  if (count > kMaxCategories)
    Reject(column, " has ", count, " categories; the limit is ", kMaxCategories);
}

std::string Describe(const Category& category) {
  const auto* text = std::get_if<std::string>(&category);
  return text != nullptr ? Concat("'", *text, "'") : Concat(std::get<int64_t>(category));
}

std::vector<std::optional<CategoryCode>> FindCodes(std::span<const Category> wanted,
                                                   std::span<const Category> listed) {
  std::unordered_map<Category, CategoryCode> places(listed.size());
  for (CategoryCode code = 0; code < listed.size(); ++code) places.emplace(listed[code], code);
  std::vector<std::optional<CategoryCode>> codes(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (const auto found = places.find(wanted[i]); found != places.end()) codes[i] = found->second;
  }
  return codes;
}

}  // namespace reproboost
